import type { Failure, Frame } from "@robot-control/contracts/common";
import { frameGeometry, toJpeg } from "@robot-control/frames";
import sharp from "sharp";

const MAX_WIDTH_PX = 640;
/** The page's legend shows the same range and colours. */
const [NEAR_M, FAR_M] = [0.25, 4];
const RAMP = [
  [253, 231, 76],
  [243, 120, 58],
  [183, 48, 121],
  [84, 39, 143],
  [24, 44, 96],
] as const;

const COLORS = Uint8Array.from({ length: 3 * 256 }, (_, at) => {
  const along = (Math.floor(at / 3) / 256) * (RAMP.length - 1);
  const [from, to] = [RAMP[Math.floor(along)]![at % 3]!, RAMP[Math.floor(along) + 1]![at % 3]!];
  return from + (to - from) * (along % 1);
});

/** Near is bright, on a logarithmic scale, and no reading is black. A frame without depth gives the reason. */
export async function depthPicture(frame: Frame): Promise<Buffer | Failure> {
  const { depth, missing } = frameGeometry(frame);
  if (!depth) return missing!;
  const stride = Math.ceil(frame.width / MAX_WIDTH_PX);
  const [width, height] = [Math.floor(frame.width / stride), Math.floor(frame.height / stride)];
  const stepOf = Uint8Array.from({ length: 65536 / 8 }, (_, value) =>
    Math.min(Math.max((255 * Math.log((8 * value * depth.scaleM) / NEAR_M)) / Math.log(FAR_M / NEAR_M), 0), 255),
  );
  const rgb = Buffer.alloc(3 * width * height);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 3) {
      const value = depth.values[(row * frame.width + column) * stride]!;
      if (value === 0) continue;
      const color = 3 * stepOf[value >> 3]!;
      rgb[at] = COLORS[color]!;
      rgb[at + 1] = COLORS[color + 1]!;
      rgb[at + 2] = COLORS[color + 2]!;
    }
  }
  return toJpeg(sharp(rgb, { raw: { width, height, channels: 3 } }));
}
