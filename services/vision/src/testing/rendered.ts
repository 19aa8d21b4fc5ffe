import { create } from "@bufbuild/protobuf";
import { type Frame, FrameSchema } from "@robot-control/contracts/common";
import { toJpeg, toWireDepth, toWireTransform } from "@robot-control/frames";
import {
  BODY_FROM_OPTICAL,
  type Box,
  compose,
  type PlanarPose,
  rotationFromRpy,
  seededRandom,
} from "@robot-control/geometry";
import {
  cast,
  DEFAULT_LENS,
  DEFAULT_WORLD,
  type Lens,
  type Solid,
  senseDepth,
  shade,
  TABLE_TOP_Z,
} from "@robot-control/sim";
import sharp from "sharp";

export const COLOURS = {
  red: [205, 40, 36],
  orange: [240, 126, 24],
  yellow: [240, 204, 30],
  green: [48, 165, 72],
  blue: [40, 84, 200],
  purple: [126, 62, 168],
  white: [232, 232, 228],
  black: [28, 28, 30],
} as const;
export type Paint = keyof typeof COLOURS;

export const TABLE = DEFAULT_WORLD.solids[0]!;

const at = (kind: string, paint: Paint, x: number, y: number, bottomZ: number) => ({
  name: `${paint} ${kind}`,
  color: COLOURS[paint],
  x,
  y,
  bottomZ,
});

export const block = (paint: Paint, x: number, y: number, side = 0.055, bottomZ = TABLE_TOP_Z, yaw = 0.5): Solid => ({
  ...at("block", paint, x, y, bottomZ),
  shape: "box",
  length: side,
  width: side,
  height: side,
  yaw,
});
export const can = (paint: Paint, x: number, y: number, radius = 0.034, height = 0.11): Solid => ({
  ...at("can", paint, x, y, TABLE_TOP_Z),
  shape: "cylinder",
  radius,
  height,
});
export const cup = (paint: Paint, x: number, y: number, radius = 0.042, height = 0.09): Solid => ({
  ...at("cup", paint, x, y, TABLE_TOP_Z),
  shape: "cylinder",
  radius,
  height,
  wall: 0.004,
});
export const ball = (paint: Paint, x: number, y: number, radius = 0.036): Solid => ({
  ...at("ball", paint, x, y, TABLE_TOP_Z),
  shape: "ball",
  radius,
});

/** The table, with five different things standing apart on it. */
export function randomTabletop(seed: number): Solid[] {
  const random = seededRandom(seed);
  const between = (low: number, high: number): number => low + random() * (high - low);
  const paints = Object.keys(COLOURS) as Paint[];
  const things: Solid[] = [];
  while (things.length < 5) {
    const [paint, x, y] = [paints[Math.floor(between(0, paints.length))]!, between(0.9, 1.23), between(-0.33, 0.33)];
    const thing = [
      block(paint, x, y, between(0.03, 0.07), TABLE_TOP_Z, between(0, 3)),
      can(paint, x, y, between(0.02, 0.045), between(0.04, 0.14)),
      ball(paint, x, y, between(0.022, 0.045)),
      cup(paint, x, y),
    ][Math.floor(between(0, 4))]!;
    if (things.every((it) => Math.hypot(it.x - x, it.y - y) > 0.1 && it.name !== thing.name)) things.push(thing);
  }
  return [TABLE, ...things];
}

export interface Rendered {
  frame: Frame;
  /** The box of what shows of a solid. */
  boxOf(solid: Solid | string): Box;
}

/** The simulator's view of some solids, with its noise. */
export async function render(
  solids: readonly Solid[] = DEFAULT_WORLD.solids,
  {
    lens = DEFAULT_LENS,
    pose = { x: 0, y: 0, yaw: 0 },
    seed = 1,
    room = DEFAULT_WORLD.room,
  }: { lens?: Lens; pose?: PlanarPose; seed?: number; room?: typeof DEFAULT_WORLD.room } = {},
): Promise<Rendered> {
  const { width, height, focalPx } = lens;
  const hits = cast({ room, solids }, lens, pose);
  const random = seededRandom(seed);
  const jpeg = await toJpeg(sharp(shade(hits, random), { raw: { width, height, channels: 3 } }));
  const mount = {
    translation: [lens.forwardM, 0, lens.heightM] as const,
    rotation: rotationFromRpy(0, lens.pitchRad, 0),
  };
  const frame = create(FrameSchema, {
    width,
    height,
    jpeg,
    depth: toWireDepth(senseDepth(hits, random), 0.001),
    intrinsics: { fx: focalPx, fy: focalPx, cx: (width - 1) / 2, cy: (height - 1) / 2 },
    baseFromCamera: toWireTransform(compose(mount, BODY_FROM_OPTICAL)),
  });
  function boxOf(solid: Solid | string): Box {
    const others = solids.filter((it) => it !== solid && it.name !== solid);
    const without = cast({ room, solids: others }, lens, pose).depthM;
    const box = { x1: width, y1: height, x2: 0, y2: 0 };
    for (let pixel = 0; pixel < without.length; pixel++) {
      if (without[pixel] === hits.depthM[pixel]) continue;
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      box.x1 = Math.min(box.x1, x);
      box.y1 = Math.min(box.y1, y);
      box.x2 = Math.max(box.x2, x + 1);
      box.y2 = Math.max(box.y2, y + 1);
    }
    return box;
  }
  return { frame, boxOf };
}
