import { render, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Dashboard } from "./dashboard.tsx";
import { keepToken, session } from "./robot.ts";
import { SignIn } from "./sign-in.tsx";

function App(): VNode {
  const [isSignedOut, setSignedOut] = useState(false);
  function signOut(): void {
    keepToken(undefined);
    setSignedOut(true);
  }
  useLayoutEffect(() => session.addEventListener("signed-out", signOut), []);
  return isSignedOut ? <SignIn onSignedIn={() => setSignedOut(false)} /> : <Dashboard onSignOut={signOut} />;
}

render(<App />, document.body.appendChild(document.createElement("div")));
