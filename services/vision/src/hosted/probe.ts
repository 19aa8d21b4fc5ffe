import { type Picture, toJpeg } from "@robot-control/frames";
import type { Box } from "@robot-control/geometry";
import type { CallContext } from "@robot-control/rpc";
import sharp from "sharp";
import { answerFormat, type ConventionName, type Coordinates, sharesOf, steadySize } from "./conventions.ts";
import { type Chat, checkImageInput } from "./image-check.ts";
import { ModelError } from "./model-error.ts";
import { boxPrompt } from "./prompts.ts";
import { droppedPicture, type Mark, readMarks } from "./reply.ts";

const SIZE = steadySize({ width: 4, height: 3 });

/** Far from the origin and off the diagonal, so that no two conventions give either one similar numbers. */
const TARGETS: Record<"red" | "blue", Box> = {
  red: { x1: 810, y1: 300, x2: 1050, y2: 510 },
  blue: { x1: 170, y1: 560, x2: 470, y2: 770 },
};
/** As a share of the picture's side. The nearest two conventions differ by 0.11 on the red target. */
const TOLERANCE = 0.04;
const READINGS: Coordinates[] = ["xy_1000", "yx_1000", "pixels", "xy_unit"];

async function probePicture(): Promise<Picture> {
  const patches = Object.entries(TARGETS).map(([background, { x1, y1, x2, y2 }]) => ({
    input: { create: { width: x2 - x1, height: y2 - y1, channels: 3 as const, background } },
    left: x1,
    top: y1,
  }));
  const blank = sharp({ create: { ...SIZE, channels: 3, background: "#eee" } });
  return { ...SIZE, jpeg: await toJpeg(blank.composite(patches)) };
}

/** Finds how a model writes coordinates, by asking it for things whose place is known. It takes two to five requests. */
export async function probe(chat: Chat, call: CallContext): Promise<ConventionName> {
  const { jpeg } = await probePicture();

  /** The convention in which the answer is right, if there is one. It need not be the one that was asked for. */
  async function answersIn(asked: Coordinates, colour: keyof typeof TARGETS): Promise<Coordinates | undefined> {
    const mark = firstMark(
      await chat(jpeg, boxPrompt(`the ${colour} rectangle`, answerFormat(asked, "box", SIZE)), call),
    );
    const { x1, y1, x2, y2 } = TARGETS[colour];
    const truth = [x1 / SIZE.width, y1 / SIZE.height, x2 / SIZE.width, y2 / SIZE.height];
    return READINGS.find(
      (name) => mark && sharesOf(mark, name, SIZE).every((share, at) => Math.abs(share - truth[at]!) < TOLERANCE),
    );
  }

  for (const asked of ["xy_1000", "pixels"] as const) {
    const native = await answersIn(asked, "red");
    // Asked again as it will be from now on, since a model may answer otherwise under another prompt.
    if (native && (await answersIn(native, "blue")) === native) return native;
  }
  if ((await checkImageInput(chat, call)) === "sees") return "grid";
  throw droppedPicture();
}

function firstMark(reply: string): Mark | undefined {
  try {
    return readMarks(reply, "box")[0];
  } catch (error) {
    if (error instanceof ModelError) return undefined;
    throw error;
  }
}
