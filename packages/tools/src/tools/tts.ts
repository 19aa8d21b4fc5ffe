import { z } from "zod";
import { MAX_SPEECH_CHARACTERS, text } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { resultWith } from "../results.ts";

export const TTS = {
  title: "Speak",
  description:
    "Says a text aloud through the robot's speaker, in English or Chinese, and returns when it has been said.",
  effect: "speaks",
  needs: ["speech"],
  input: z.strictObject({ text: text(MAX_SPEECH_CHARACTERS).describe("Plain words, with no markup.") }),
  output: resultWith({}),
} satisfies ToolDefinition;
