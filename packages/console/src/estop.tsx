import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { makeWay } from "./hooks.ts";
import { request } from "./robot.ts";

const TIMEOUT_MS = 3000;

/** One press stops, and it is never disabled. A release takes two, in different places. */
export function Estop({ isLatched }: { isLatched: boolean }): VNode {
  const [alarm, setAlarm] = useState<string>();
  const dialog = useRef<HTMLDialogElement>(null);

  async function send(path: string, otherwise: string): Promise<void> {
    makeWay();
    try {
      await request(path, { method: "POST", signal: AbortSignal.timeout(TIMEOUT_MS) });
      setAlarm(undefined);
    } catch (error) {
      setAlarm(`${otherwise} ${(error as Error).message}`);
    }
  }
  const stop = (): Promise<void> => send("estop", "The stop is NOT confirmed. Use the robot's power switch.");
  const release = (): void => {
    dialog.current?.close();
    void send("estop/release", "The stop was not released.");
  };

  useEffect(() => {
    const onKey = ({ key, isComposing }: KeyboardEvent): void => {
      if (key === "Escape" && !isComposing && !dialog.current?.open) void stop();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <div class="estop">
      {alarm && (
        <p class="alarm" role="alert">
          {alarm}
        </p>
      )}
      {isLatched && (
        <button type="button" class="release" onClick={() => dialog.current?.showModal()}>
          Release…
        </button>
      )}
      <button type="button" class={isLatched ? "stop latched" : "stop"} aria-keyshortcuts="Escape" onClick={stop}>
        {isLatched ? "Stopped" : "Emergency stop"}
        {!isLatched && <kbd>Esc</kbd>}
      </button>
      <dialog ref={dialog} aria-labelledby="release-title">
        <h2 id="release-title">Release the emergency stop?</h2>
        <p>Agents can then move the robot again. Make sure that the way is clear.</p>
        <div class="buttons">
          <button type="button" onClick={() => dialog.current?.close()}>
            Keep it stopped
          </button>
          <button type="button" class="primary" onClick={release}>
            Release
          </button>
        </div>
      </dialog>
    </div>
  );
}
