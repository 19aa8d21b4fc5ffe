import { frameSizeProblem, type Picture, toJpeg } from "@robot-control/frames";
import type { CompressedImage, Image } from "@robot-control/ros";
import sharp from "sharp";
import { packedRows } from "./rows.ts";

type ToRgb = (bytes: Uint8Array) => Uint8Array;

const reorder =
  (channels: number, red: number, green: number, blue: number): ToRgb =>
  (bytes) => {
    const rgb = new Uint8Array((bytes.length / channels) * 3);
    for (let from = 0, to = 0; from < bytes.length; from += channels, to += 3) {
      rgb[to] = bytes[from + red]!;
      rgb[to + 1] = bytes[from + green]!;
      rgb[to + 2] = bytes[from + blue]!;
    }
    return rgb;
  };

/** BT.601 with studio range, as UVC cameras send it. Two pixels share a U and a V. */
const fromYuv =
  (firstY: number, firstU: number): ToRgb =>
  (bytes) => {
    const rgb = new Uint8ClampedArray((bytes.length / 2) * 3);
    for (let from = 0, to = 0; from < bytes.length; from += 2, to += 3) {
      const y = 1.164 * (bytes[from + firstY]! - 16);
      const u = bytes[(from & ~3) + firstU]! - 128;
      const v = bytes[(from & ~3) + firstU + 2]! - 128;
      rgb[to] = y + 1.596 * v;
      rgb[to + 1] = y - 0.392 * u - 0.813 * v;
      rgb[to + 2] = y + 2.017 * u;
    }
    return new Uint8Array(rgb.buffer);
  };

/** Bytes for each pixel, and the conversion. OpenCV's untyped encodings are in its own order, blue first. */
const ENCODINGS = new Map<string, [number, ToRgb]>([
  ["rgb8", [3, (bytes) => bytes]],
  ["bgr8", [3, reorder(3, 2, 1, 0)]],
  ["8uc3", [3, reorder(3, 2, 1, 0)]],
  ["rgba8", [4, reorder(4, 0, 1, 2)]],
  ["bgra8", [4, reorder(4, 2, 1, 0)]],
  ["mono8", [1, reorder(1, 0, 0, 0)]],
  ["8uc1", [1, reorder(1, 0, 0, 0)]],
  ["yuyv", [2, fromYuv(0, 1)]],
  ["yuv422_yuy2", [2, fromYuv(0, 1)]],
  ["uyvy", [2, fromYuv(1, 0)]],
  ["yuv422", [2, fromYuv(1, 0)]],
]);

async function fromRaw(image: Image): Promise<Picture> {
  const { width, height, encoding } = image;
  const [bytesPerPixel, toRgb] = ENCODINGS.get(encoding.toLowerCase()) ?? [];
  if (!bytesPerPixel || !toRgb) {
    throw new Error(`Its encoding is "${encoding}". Set the driver to one of ${[...ENCODINGS.keys()].join(", ")}.`);
  }
  const rgb = toRgb(packedRows(image, bytesPerPixel));
  const input = Buffer.from(rgb.buffer, rgb.byteOffset, rgb.length);
  return { width, height, jpeg: await toJpeg(sharp(input, { raw: { width, height, channels: 3 } })) };
}

async function fromCompressed({ data }: CompressedImage): Promise<Picture> {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const { width, height, format } = await sharp(bytes).metadata();
  const sizeProblem = frameSizeProblem(width, height);
  if (sizeProblem) throw new Error(sizeProblem);
  return { width, height, jpeg: format === "jpeg" ? bytes : await toJpeg(sharp(bytes).removeAlpha()) };
}

/** Any common colour message as a JPEG. An error says what is wrong with the message. */
export const decodeColor = (message: Image | CompressedImage): Promise<Picture> =>
  "encoding" in message ? fromRaw(message) : fromCompressed(message);
