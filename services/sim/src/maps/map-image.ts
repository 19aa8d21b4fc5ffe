import { readFileSync, statSync } from "node:fs";
import { PNG } from "pngjs";

/** 250 m square at 5 cm. */
export const MAX_MAP_CELLS = 25_000_000;
const MAX_BYTES = 128 * 2 ** 20;
const CONVERT = "Save it again as an 8-bit PGM or a PNG";
const SHRINK = "Crop it, or scale it down and raise `resolution` to match";

/** Row after row from the top. */
export interface MapImage {
  readonly width: number;
  readonly height: number;
  /** From 0 for black to 1 for white, or NaN where it is not opaque. */
  shadeAt(pixel: number): number;
}

function checkSize(width: number, height: number): void {
  if (width * height === 0) throw new Error(`it has no pixels. ${CONVERT}`);
  if (width * height <= MAX_MAP_CELLS) return;
  throw new Error(`it has ${width} × ${height} pixels, and the limit is ${MAX_MAP_CELLS / 1e6} million. ${SHRINK}`);
}

function readPng(bytes: Buffer): MapImage {
  // From the header, before anything is unpacked.
  if (bytes.length >= 24) checkSize(bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  try {
    const { width, height, data } = PNG.sync.read(bytes);
    checkSize(width, height);
    const shadeAt = (pixel: number): number =>
      data[4 * pixel + 3] === 255 ? (data[4 * pixel]! + data[4 * pixel + 1]! + data[4 * pixel + 2]!) / 765 : Number.NaN;
    return { width, height, shadeAt };
  } catch (error) {
    throw new Error(`it is a damaged PNG (${(error as Error).message}). ${CONVERT}`);
  }
}

const GAP = String.raw`(?:\s|#[^\n]*\n)+`;
const PGM_HEADER = new RegExp(String.raw`^P([25])${GAP}(\d+)${GAP}(\d+)${GAP}(\d+)\s`);

/** Plain PGM's numbers, up to `count` of them. */
function numbersIn(text: Buffer, count: number): Uint16Array {
  const numbers = new Uint16Array(count);
  let found = 0;
  for (const [token] of text.toString("latin1").matchAll(/#.*|\d+/g)) {
    if (found < count && token[0] !== "#") numbers[found++] = Number(token);
  }
  return numbers.subarray(0, found);
}

function readPgm(bytes: Buffer): MapImage {
  const header = PGM_HEADER.exec(bytes.toString("latin1", 0, 4096));
  if (!header) throw new Error(`it is neither a PGM nor a PNG. ${CONVERT}`);
  const [kind, width, height, white] = header.slice(1).map(Number) as [number, number, number, number];
  checkSize(width, height);
  if (white < 1 || white > 65535) throw new Error(`its white is ${white}, and not 1 to 65535. ${CONVERT}`);
  const body = bytes.subarray(header[0].length);
  const values = kind === 2 ? numbersIn(body, width * height) : body;
  const isWide = kind === 5 && white > 255;
  const count = isWide ? Math.floor(values.length / 2) : values.length;
  if (count < width * height)
    throw new Error(`it ends after ${count} of ${width * height} pixels. Copy or save it again`);
  return { width, height, shadeAt: (pixel) => (isWide ? body.readUInt16BE(2 * pixel) : values[pixel]!) / white };
}

/** An error's message is the cause and the cure, for the caller to put after the file's name. */
export function readMapImage(path: string): MapImage {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error("there is no such file. Put it there, or correct `image` in the YAML file");
  if (stats.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 2 ** 20} MB. ${SHRINK}`);
  const bytes = readFileSync(path);
  return bytes.toString("latin1", 0, 4) === "\x89PNG" ? readPng(bytes) : readPgm(bytes);
}
