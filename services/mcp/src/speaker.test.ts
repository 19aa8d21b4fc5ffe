import { settingsWith } from "@robot-control/config";
import { expect, test } from "vitest";
import { Speaker } from "./speaker.ts";

const speakerWith = (...command: string[]) => new Speaker(settingsWith({ tts: { command } }).tts);

test.each([
  [["no-such-engine"], "no-such-engine is not installed"],
  [["sh", "-c", "echo broken >&2; exit 3"], "could not speak (broken)"],
  [["sh", "-c", "echo 'error: No such device' >&2"], "could not speak (error: No such device)"],
])("the command %j fails with its cause", async (command, cause) => {
  await expect(speakerWith(...command).say("hello")).rejects.toThrow(cause);
});

test("a ninth waiting text is refused, and closing ends the rest", async () => {
  const speaker = speakerWith("sleep", "600");
  const waiting = Promise.allSettled(Array.from({ length: 8 }, () => speaker.say("hello")));
  await expect(speaker.say("hello")).rejects.toMatchObject({ code: "busy" });
  speaker.close();
  expect((await waiting).map(({ status }) => status)).toEqual(Array(8).fill("rejected"));
});
