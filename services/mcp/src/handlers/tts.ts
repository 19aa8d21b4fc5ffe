import { success } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";

/** Speech goes on if the caller hangs up, as the vendor's speech plugin does not wait for the answer. */
export const handle: Handler<"TTS"> = async ({ text }, call, { speaker }) => {
  await call.step("speech", () => speaker.say(text));
  return { result: success("The robot said it.") };
};
