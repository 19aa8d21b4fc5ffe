import { z } from "zod";

export const tts = z.strictObject({
  enabled: z.boolean().default(false).describe("Offers the `TTS` tool, as `--tts` does."),
  command: z
    .array(z.string().min(1))
    .min(1)
    .default(["espeak-ng", "-v", "{voice}", "--stdin"])
    .describe("The program that speaks, and its arguments. It reads the text on standard input."),
  voice: z.string().min(1).default("en").describe("Stands for `{voice}` in the command."),
  // In espeak-ng 1.51, plain "cmn" reads each character out as English syllables and tone numbers.
  chinese_voice: z
    .string()
    .min(1)
    .default("cmn-latn-pinyin")
    .describe("Stands for `{voice}` when the text has Chinese in it."),
});
