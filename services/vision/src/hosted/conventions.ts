import type { Settings } from "@robot-control/config";
import type { Picture } from "@robot-control/frames";
import { toJpeg } from "@robot-control/frames";
import type { Size } from "@robot-control/geometry";
import sharp from "sharp";
import { ModelError } from "./model-error.ts";
import type { Mark } from "./reply.ts";

export type ConventionName = Exclude<Settings["vision"]["convention"], "auto">;
export type Coordinates = Exclude<ConventionName, "grid">;

interface Convention {
  /** The number at the far edge. Unset for pixels of the picture as sent. */
  full?: number;
  yFirst?: boolean;
  /** Added to each number: one that names one of a thousand bins stands for that bin's middle. */
  offset?: number;
}

const CONVENTIONS: Record<Coordinates, Convention> = {
  xy_1000: { full: 1000 },
  yx_1000: { full: 1000, yFirst: true },
  xy_999: { full: 1000, offset: 0.5 },
  xy_unit: { full: 1 },
  pixels: {},
};

/** The first that fits counts. An alias such as qwen-vl-max changes family over time, so it is probed instead. */
const PROFILES: [RegExp, Coordinates][] = [
  [/qwen-?2[._]5-?vl/, "pixels"],
  [/qwen-?2-?vl/, "xy_1000"],
  [/qwen-?[3-9](?![\d]*b)/, "xy_1000"],
  [/gemini|robotics-er/, "yx_1000"],
  [/claude/, "pixels"],
  [/doubao/, "xy_999"],
  [/glm-?[\d.]*v/, "xy_1000"],
  [/kimi-vl/, "xy_unit"],
  [/(^|\/)(chat)?gpt-\d/, "xy_1000"],
];

export const profileOf = (model: string): Coordinates | undefined =>
  PROFILES.find(([pattern]) => pattern.test(model.toLowerCase()))?.[1];

const PATCH_PX = 28;
/** Ollama enlarges a picture of under 1024 patches, and DashScope shrinks one of over 1280. */
const PATCHES = 1200;
/** Claude shrinks a picture with a side over 1568 px. */
const LONGEST_SIDE_PATCHES = 56;
const LONGEST_SIDE_PX = 2048;

/** A size that the known servers pass on unchanged, as near to the picture's proportions as whole patches allow. */
export function steadySize({ width, height }: Size): Size {
  const long = Math.min(
    LONGEST_SIDE_PATCHES,
    Math.round(Math.sqrt(PATCHES * Math.max(width / height, height / width))),
  );
  const [longPx, shortPx] = [long * PATCH_PX, Math.round(PATCHES / long) * PATCH_PX];
  return width >= height ? { width: longPx, height: shortPx } : { width: shortPx, height: longPx };
}

/** Relative coordinates survive any resizing, so for them the camera's own JPEG goes out untouched. */
export async function pictureToSend(picture: Picture, name: Coordinates): Promise<Picture> {
  if (name !== "pixels" && Math.max(picture.width, picture.height) <= LONGEST_SIDE_PX) return picture;
  const { width, height } = steadySize(picture);
  return {
    width,
    height,
    jpeg: await toJpeg(sharp(picture.jpeg).resize(width, height, { fit: "fill", kernel: "cubic" })),
  };
}

/** How to write a box or a point, in the words and keys that the family was trained on. */
export function answerFormat(name: Coordinates, kind: "box" | "point", sent: Size): string {
  const { full, yFirst } = CONVENTIONS[name];
  const box = yFirst ? '"box_2d": [ymin, xmin, ymax, xmax]' : '"bbox_2d": [x1, y1, x2, y2]';
  const point = yFirst ? '"point": [y, x]' : '"point_2d": [x, y]';
  const units = full
    ? `normalized to 0-${name === "xy_999" ? 999 : full}`
    : `in pixels of this ${sent.width}x${sent.height} image`;
  return `[{${kind === "box" ? box : point}, "label": "a few words"}], with coordinates ${units} from the top left`;
}

/** A mark's numbers as shares of the width and height, x first. They may lie outside 0 to 1. */
export function sharesOf({ numbers, named }: Mark, name: Coordinates, sent: Size): number[] {
  const { full, yFirst, offset = 0 } = CONVENTIONS[name];
  return numbers.map((_, at) => {
    const value = numbers[yFirst && !named ? at ^ 1 : at]!;
    return Math.min(value + offset, Math.max(value, full ?? value)) / (full ?? (at % 2 ? sent.height : sent.width));
  });
}

/** As `sharesOf`, but numbers that the convention cannot have produced are an error. Nothing is clamped. */
export function checkedShares(mark: Mark, name: Coordinates, sent: Size): number[] {
  const shares = sharesOf(mark, name, sent);
  const [x1 = 0, y1 = 0, x2 = Infinity, y2 = Infinity] = shares;
  const fractions = name !== "xy_unit" && mark.numbers.every((value) => value <= 1) && mark.numbers.some(Boolean);
  const problem = shares.some((share) => !(share >= 0 && share <= 1))
    ? "lies outside the picture"
    : (x2 <= x1 || y2 <= y1) && "has no area, or its corners swapped";
  if (problem || fractions) {
    throw new ModelError(
      `The model's answer [${mark.numbers.join(", ")}] ${problem || "is on another scale"} when read as ${name}. Try again, or set vision.convention.`,
    );
  }
  return shares;
}
