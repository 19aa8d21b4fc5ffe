import { MAX_SPEECH_CHARACTERS } from "@robot-control/tools";
import type { Message } from "./host.ts";
import { toolCallsOf } from "./turns.ts";

/** Far more than is spoken. It bounds the time spent inside the host's synchronous hook. */
const MAX_READ_CHARACTERS = 20_000;

const UNSPEAKABLE = [
  /<think>.*?(<\/think>|$)/gs,
  /```.*?(```|$)/gs,
  // OpenClaw's own directives, and its ways of saying nothing.
  /\[\[[^\]]{0,200}\]\]|<\/?final>|^MEDIA:.*$|\b(NO_REPLY|HEARTBEAT_OK|ANNOUNCE_SKIP|REPLY_SKIP)\b/gm,
  /\(?https?:\/\/\S+/g,
  /^ {0,8}(#+|>|[-*]) |[*`|[\]]|\p{Extended_Pictographic}\uFE0F?/gmu,
];

/** What to say aloud for a message: the agent's last word of a turn, without markup. Empty for any other. */
export function spokenReply(message: Message): string {
  const { role, provider, stopReason, content = "" } = message;
  // The host copies what it delivered into the transcript, as its own.
  if (role !== "assistant" || provider === "openclaw" || toolCallsOf(message).length > 0) return "";
  if (stopReason === "error" || stopReason === "aborted") return "";
  const written = typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\n");
  const plain = UNSPEAKABLE.reduce((text, pattern) => text.replace(pattern, ""), written.slice(0, MAX_READ_CHARACTERS));
  return plain.replace(/\s+/g, " ").trim().slice(0, MAX_SPEECH_CHARACTERS);
}
