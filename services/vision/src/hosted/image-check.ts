import { toJpeg } from "@robot-control/frames";
import type { CallContext } from "@robot-control/rpc";
import sharp from "sharp";
import { COLOUR_WORDS, wordsOf } from "../language/words.ts";
import type { Complete } from "./chat.ts";
import { droppedPicture, finalText, NO_PICTURE } from "./reply.ts";

/** Shows the model one picture and one prompt, and gives its reply. A fault is a `ModelError`. */
export type Chat = (jpeg: Uint8Array, prompt: string, call: CallContext) => Promise<string>;

const PROMPT = "What colour is this image? Answer with one word.";

/** The weakest model can name a plain colour, and a blind one would hardly guess this one. */
export async function checkImageInput(chat: Chat, call: CallContext): Promise<"sees" | "blind" | "unclear"> {
  const plain = await toJpeg(sharp({ create: { width: 448, height: 448, channels: 3, background: "#8020c0" } }));
  const reply = finalText(await chat(plain, PROMPT, call)).toLowerCase();
  if (/purple|violet|紫/.test(reply)) return "sees";
  return NO_PICTURE.test(reply) || wordsOf(reply).some((word) => COLOUR_WORDS.has(word)) ? "blind" : "unclear";
}

/**
 * A gateway can drop the picture silently, and the model then makes up an answer. That shows in the bill: no more
 * tokens than the words alone take. As some servers do not count pictures, it is only a reason to test, once.
 */
export function watchingForDrops(complete: Complete): Chat {
  const unwatched: Chat = async (...request) => (await complete(...request)).text;
  let isTrusted = false;
  return async (jpeg, prompt, call) => {
    const { text, promptTokens = 0 } = await complete(jpeg, prompt, call);
    const isWordsAlone = promptTokens > prompt.length / 8 && promptTokens < prompt.length / 2;
    if (isWordsAlone && !isTrusted) {
      if ((await checkImageInput(unwatched, call)) === "blind") throw droppedPicture();
      isTrusted = true;
    }
    return text;
  };
}
