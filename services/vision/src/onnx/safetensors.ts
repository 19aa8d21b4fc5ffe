import { type FileHandle, open } from "node:fs/promises";
import type { DataType } from "./protobuf.ts";

export interface TensorEntry {
  dtype: DataType;
  shape: number[];
  /** In bytes, from the end of the header. */
  data_offsets: [number, number];
}

const LONGEST_HEADER = 1 << 20;

export const headerOf = (tensors: Record<string, TensorEntry>, metadata: Record<string, string>): Buffer => {
  const json = JSON.stringify({ __metadata__: metadata, ...tensors });
  const header = Buffer.alloc(Math.ceil((8 + json.length) / 64) * 64, " ");
  header.writeBigUInt64LE(BigInt(header.length - 8));
  header.write(json, 8);
  return header;
};

/** A file of weights, read in pieces as they are needed. */
export class Safetensors {
  private constructor(
    readonly path: string,
    readonly tensors: Record<string, TensorEntry>,
    readonly metadata: Record<string, string>,
    readonly dataStart: number,
    private readonly file: FileHandle,
  ) {}

  /** Rejects a file that is not whole. */
  static async open(path: string): Promise<Safetensors> {
    const file = await open(path);
    try {
      const { buffer } = await file.read(Buffer.alloc(LONGEST_HEADER), 0, LONGEST_HEADER, 0);
      const dataStart = 8 + buffer.readUInt32LE();
      const { __metadata__ = {}, ...tensors } = JSON.parse(buffer.toString("utf8", 8, dataStart));
      const end = Math.max(...Object.values<TensorEntry>(tensors).map(({ data_offsets }) => data_offsets[1]));
      if ((await file.stat()).size !== dataStart + end) throw new Error(`${path} is cut short`);
      return new Safetensors(path, tensors, __metadata__, dataStart, file);
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  /** The bytes of `count` rows of a tensor, or of all of it. */
  async read(name: string, first = 0, count?: number): Promise<ArrayBuffer> {
    const { shape, data_offsets: span } = this.tensors[name]!;
    const rows = shape[0] ?? 1;
    const rowBytes = (span[1] - span[0]) / rows;
    const bytes = new Uint8Array(rowBytes * Math.min(count ?? rows, rows - first));
    await this.file.read(bytes, 0, bytes.length, this.dataStart + span[0] + first * rowBytes);
    return bytes.buffer;
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
