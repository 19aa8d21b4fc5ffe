import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "./hooks.ts";
import { Outcome, submitting } from "./parts.tsx";
import { checkedToken, keepToken, request } from "./robot.ts";

export function SignIn({ onSignedIn }: { onSignedIn(): void }): VNode {
  const [token, setToken] = useState("");
  const attempt = useAction<void>();
  async function signIn(): Promise<void> {
    keepToken(checkedToken(token));
    await request("console/setup");
    onSignedIn();
  }
  return (
    <main class="sign-in">
      <form class="panel" onSubmit={submitting(() => attempt.run(signIn))}>
        <img src="icon.svg" alt="" width={44} height={44} />
        <h1>Sign in to the robot</h1>
        <label>
          Token
          <input
            type="password"
            required
            autocomplete="current-password"
            value={token}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
        </label>
        <p class="hint">
          It is the robot's <code>ROBOT_CONTROL_TOKEN</code>, or the operator's token. This browser keeps it until you
          sign out.
        </p>
        <button type="submit" class="primary">
          Sign in
        </button>
        <Outcome tone="bad">{attempt.error}</Outcome>
      </form>
    </main>
  );
}
