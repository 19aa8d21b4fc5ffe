import { constants } from "node:fs";
import { open, rename } from "node:fs/promises";
import { headerOf, Safetensors, type TensorEntry } from "../onnx/safetensors.ts";

/** The version of the file that `shrink` writes. */
export const SHRUNK_FORMAT = "1";

/** Stored turned, as a matrix product reads it, with a scale for each output. */
const LAYER = /\.(layers\.\d+\.(self_attn|mlp)|head\.mlp)\.\w+\.weight$/;
/** Stored with a scale for each token, and read one row at a time. */
const TOKEN_TABLE = /token_embedding\.weight$/;
const UNUSED = /position_ids$|visual_projection/;

/** Without VNNI, an x86 CPU adds two 8-bit products in 16 bits, which overflows unless weights keep to 7. */
const LARGEST_LAYER_VALUE = 63;
/** A few milliseconds of work, so that the process stays quick to answer a Stop. */
const ROWS_AT_ONCE = 128;

export const scaleOf = (weight: string): string => `${weight}_scale`;

function layoutFor({ tensors }: Safetensors): Record<string, TensorEntry> {
  const layout: Record<string, TensorEntry> = {};
  let end = 0;
  const add = (name: string, dtype: "F32" | "I8", shape: number[]): void => {
    const start = end;
    end += shape.reduce((bytes, side) => bytes * side, dtype === "F32" ? 4 : 1);
    layout[name] = { dtype, shape, data_offsets: [start, end] };
  };
  for (const [name, { shape }] of Object.entries(tensors)) {
    if (LAYER.test(name) || TOKEN_TABLE.test(name)) {
      add(name, "I8", LAYER.test(name) ? shape.toReversed() : shape);
      add(scaleOf(name), "F32", [shape[0]!]);
    } else if (!UNUSED.test(name)) add(name, "F32", shape);
  }
  return layout;
}

function quantise(rows: Float32Array, width: number, largest: number): { values: Int8Array; scales: Float32Array } {
  const values = new Int8Array(rows.length);
  const scales = new Float32Array(rows.length / width);
  for (let start = 0; start < rows.length; start += width) {
    let most = 1e-20;
    for (let at = start; at < start + width; at++) most = Math.max(most, Math.abs(rows[at]!));
    scales[start / width] = most / largest;
    for (let at = start; at < start + width; at++) values[at] = Math.floor((rows[at]! * largest) / most + 0.5);
  }
  return { values, scales };
}

type Write = (name: string, data: ArrayBufferView, offset?: number) => Promise<void>;

async function shrinkTensor(source: Safetensors, name: string, write: Write, signal?: AbortSignal): Promise<void> {
  const [height = 0, width = 0] = source.tensors[name]!.shape;
  const turned = LAYER.test(name) ? new Int8Array(height * width) : undefined;
  for (let first = 0; first < height; first += ROWS_AT_ONCE) {
    signal?.throwIfAborted();
    const rows = new Float32Array(await source.read(name, first, ROWS_AT_ONCE));
    const { values, scales } = quantise(rows, width, turned ? LARGEST_LAYER_VALUE : 127);
    await write(scaleOf(name), scales, 4 * first);
    if (!turned) await write(name, values, first * width);
    for (let column = 0; turned && column < width; column++) {
      for (let row = 0; row < scales.length; row++)
        turned[column * height + first + row] = values[row * width + column]!;
    }
  }
  if (turned) await write(name, turned);
}

/**
 * Writes a publisher's 32-bit weights in 8 bits, and leaves a file at `to` only if it is whole.
 * Two processes may do this at once, as both write the same bytes at the same offsets.
 */
export async function shrink(from: string, to: string, signal?: AbortSignal): Promise<void> {
  const source = await Safetensors.open(from);
  const file = await open(`${to}.partial`, constants.O_WRONLY | constants.O_CREAT);
  try {
    const layout = layoutFor(source);
    const header = headerOf(layout, { format: SHRUNK_FORMAT });
    const writeAt = async ({ buffer, byteOffset, byteLength }: ArrayBufferView, position: number): Promise<void> => {
      const { bytesWritten } = await file.write(new Uint8Array(buffer, byteOffset), 0, byteLength, position);
      if (bytesWritten < byteLength) throw new Error("ENOSPC: no space left on device");
    };
    const write: Write = (name, data, offset = 0) =>
      writeAt(data, header.length + layout[name]!.data_offsets[0] + offset);
    await writeAt(header, 0);
    for (const name of Object.keys(source.tensors)) {
      if (layout[name]?.dtype === "I8") await shrinkTensor(source, name, write, signal);
      else if (layout[name]) await write(name, new Uint8Array(await source.read(name)));
    }
    await file.sync();
  } finally {
    await Promise.all([file.close(), source.close()]);
  }
  await rename(`${to}.partial`, to);
}
