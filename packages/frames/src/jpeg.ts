import type { Sharp } from "sharp";

const QUALITY = 88;

/** Huffman optimisation would double the time, to save a few percent of the bytes. */
export const toJpeg = (image: Sharp): Promise<Buffer> =>
  image.jpeg({ quality: QUALITY, optimiseCoding: false }).toBuffer();
