import { expect, test } from "vitest";
import { spokenReply } from "./spoken-reply.ts";

const reply = (text: string) => ({ role: "assistant", content: [{ type: "text", text }] });

test.each([
  ["[[reply_to_current]] I see **a cup** 🙂.\nMEDIA:/tmp/a.jpg", "I see a cup ."],
  ["# Plan\n- drive\n- turn\n```js\nx()\n```", "Plan drive turn"],
  ["<think>hm</think>See [this](https://a.example/b) at -0.5 m", "See this at -0.5 m"],
  ["我看到一个杯子。", "我看到一个杯子。"],
  ["NO_REPLY", ""],
])("%j is spoken as %j", (written, spoken) => {
  expect(spokenReply(reply(written))).toBe(spoken);
});

test("only the agent's last word of a turn is spoken", () => {
  const hello = reply("Hello");
  const others = [
    { ...hello, role: "user" },
    { ...hello, role: "toolResult" },
    { ...hello, provider: "openclaw" },
    { ...hello, stopReason: "error" },
    { ...hello, content: [...hello.content, { type: "toolCall" }] },
  ];
  expect(others.map(spokenReply)).toEqual(["", "", "", "", ""]);
});

test("a long reply is cut to what TTS accepts", () => {
  expect(spokenReply(reply("word ".repeat(100_000)))).toHaveLength(2000);
});
