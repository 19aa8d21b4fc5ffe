import type { Frame, PixelBox } from "@robot-control/contracts/common";
import { Canvas, drawCandidates, toJpeg } from "@robot-control/frames";
import sharp from "sharp";

const [VIEW_PX, GAP_PX, COLUMNS] = [480, 6, 3];

/** All views in one picture, each with its bearing. The boxes are numbered on from view to view. */
export async function contactSheet(
  views: readonly { frame: Frame; bearingRad: number; boxes: PixelBox[] }[],
): Promise<Uint8Array> {
  const { width, height } = views[0]!.frame;
  const scale = Math.min(1, VIEW_PX / Math.max(width, height));
  const [across, down] = [Math.ceil(scale * width) + GAP_PX, Math.ceil(scale * height) + GAP_PX];
  const tiles = views.map(async ({ frame, bearingRad, boxes }, at) => {
    const canvas = await Canvas.open(frame, VIEW_PX);
    drawCandidates(canvas, boxes, 1 + views.slice(0, at).flatMap((view) => view.boxes).length);
    canvas.label(
      `bearing ${Math.round((bearingRad * 180) / Math.PI) + 0}°`,
      { x: 0, y: frame.height },
      [255, 255, 255],
    );
    return {
      input: Buffer.from(await canvas.toJpeg()),
      left: across * (at % COLUMNS),
      top: down * Math.floor(at / COLUMNS),
    };
  });
  const size = { width: across * Math.min(COLUMNS, views.length), height: down * Math.ceil(views.length / COLUMNS) };
  return toJpeg(sharp({ create: { ...size, channels: 3, background: "black" } }).composite(await Promise.all(tiles)));
}
