import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { OperatorToken, submitting } from "./parts.tsx";

interface Props {
  isOperator: boolean;
  onRelease(token: string): void;
  onClose(): void;
}

/** Not modal, as that would turn off the rest of the page, and the stop with it. */
export function ReleaseDialog({ isOperator, onRelease, onClose }: Props): VNode {
  const [token, setToken] = useState("");
  const dialog = useRef<HTMLDialogElement>(null);
  // This also moves the focus into it.
  useLayoutEffect(() => dialog.current?.show(), []);
  return (
    <dialog ref={dialog} aria-labelledby="release-title">
      <form class="stack" onSubmit={submitting(() => onRelease(token))}>
        <h2 id="release-title">Release the emergency stop?</h2>
        <p>Agents can then move the robot again. Make sure that the way is clear.</p>
        {!isOperator && <OperatorToken value={token} onChange={setToken} />}
        <div class="buttons">
          <button type="button" onClick={onClose}>
            Keep it stopped
          </button>
          <button type="submit" class="primary">
            Release
          </button>
        </div>
      </form>
    </dialog>
  );
}
