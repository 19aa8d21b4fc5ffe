import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { CAPTURE_TIME_HEADER } from "../api.ts";
import { usePoll } from "../hooks.ts";
import { Choice, Panel } from "../parts.tsx";
import { request } from "../robot.ts";

const VIEWS = { color: "Colour", depth: "Depth", off: "Off" };
const STILL_PICTURE_MS = 2000;
/** A picture that is older than this is greyed out, so that nobody drives by it. */
const STALE_MS = 1500;

export function Camera(): VNode {
  const [view, setView] = useState<keyof typeof VIEWS>("color");
  const [isFresh, setFresh] = useState(false);
  const canvas = useRef<HTMLCanvasElement>(null);
  const captureTime = useRef("0");

  const error = usePoll(
    async (signal) => {
      if (view === "off") return STILL_PICTURE_MS;
      const [after, staleTimer] = [captureTime.current, setTimeout(() => setFresh(false), STALE_MS)];
      // Forgotten on a failure, as the robot's clock may have gone back.
      captureTime.current = "0";
      try {
        const response = await request(`console/live?depth=${view === "depth"}&after=${after}`, { signal });
        const picture = await createImageBitmap(await response.blob());
        Object.assign(canvas.current ?? {}, { width: picture.width, height: picture.height });
        canvas.current?.getContext("2d")?.drawImage(picture, 0, 0);
        picture.close();
        setFresh(true);
        captureTime.current = response.headers.get(CAPTURE_TIME_HEADER) ?? "0";
        return captureTime.current === "0" ? STILL_PICTURE_MS : 0;
      } finally {
        clearTimeout(staleTimer);
      }
    },
    [view],
  );
  const notice =
    view === "off" ? "The live view is off." : (error?.message ?? (isFresh ? undefined : "Waiting for a picture…"));

  return (
    <Panel name="camera" title="Camera" aside={<Choice label="View" options={VIEWS} value={view} onChange={setView} />}>
      <div class={notice ? "screen stale" : "screen"}>
        <canvas
          ref={canvas}
          width={640}
          height={480}
          role="img"
          aria-label={`Live ${view === "depth" ? "depth" : "picture"}`}
        />
        {notice && <p>{notice}</p>}
        {view === "depth" && !notice && (
          <div class="depth-scale">
            0.25 m <i /> 4 m
          </div>
        )}
      </div>
    </Panel>
  );
}
