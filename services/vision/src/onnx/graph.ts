import { basename } from "node:path";
import { DATA_TYPES, type DataType, type Field, message, valueInfo } from "./protobuf.ts";
import type { Safetensors } from "./safetensors.ts";

type Attributes = Record<string, number | number[] | { float: number }>;

/** ONNX Runtime's own nodes, each of which does the work of several standard ones. */
const RUNTIME_DOMAIN = "com.microsoft";
const RUNTIME_NODES = ["MultiHeadAttention", "MatMulIntegerToFloat", "QuickGelu", "FastGelu"];

function attribute(name: string, value: Attributes[string]): Uint8Array {
  if (typeof value === "number") return message([1, name], [3, value], [20, 2]);
  if (Array.isArray(value)) return message([1, name], ...value.map((item): Field => [8, item]), [20, 7]);
  return message([1, name], [2, value], [20, 1]);
}

/** Writes an ONNX graph whose weights stay in their file. Values are passed by name. Field ids: onnx.proto. */
export class Graph {
  readonly #fields: Field[] = [[2, "graph"]];
  readonly #named = new Set<string>();

  constructor(readonly weights: Safetensors) {}

  input(name: string, type: DataType, dims: (number | string)[]): string {
    this.#fields.push([11, valueInfo(name, type, dims)]);
    return name;
  }

  op(kind: string, inputs: string[], attributes: Attributes = {}): string {
    const output = `v${this.#fields.length}`;
    const node = message(
      ...inputs.map((input): Field => [1, input]),
      [2, output],
      [4, kind],
      ...Object.entries(attributes).map(([name, value]): Field => [5, attribute(name, value)]),
      [7, RUNTIME_NODES.includes(kind) ? RUNTIME_DOMAIN : ""],
    );
    this.#fields.push([1, node]);
    return output;
  }

  /** A lone number has no sides, and a list has one unless `dims` says otherwise. */
  constant(value: number | number[], type: Exclude<DataType, "I8"> = "F32", dims?: number[]): string {
    const values = [value].flat();
    const { buffer } =
      type === "I64" ? BigInt64Array.from(values, BigInt) : (type === "U8" ? Uint8Array : Float32Array).from(values);
    const sides = dims ?? (Array.isArray(value) ? [value.length] : []);
    return this.#tensor(`c${this.#fields.length}`, type, sides, [9, new Uint8Array(buffer)]);
  }

  weight(name: string): string {
    if (this.#named.has(name)) return name;
    this.#named.add(name);
    const { path, tensors, dataStart } = this.weights;
    const { dtype, shape, data_offsets: span } = tensors[name]!;
    const where = { location: basename(path), offset: dataStart + span[0], length: span[1] - span[0] };
    const entries = Object.entries(where).map(([key, value]): Field => [13, message([1, key], [2, String(value)])]);
    return this.#tensor(name, dtype, shape, ...entries, [14, 1]);
  }

  reshape(x: string, ...shape: number[]): string {
    return this.op("Reshape", [x, this.constant(shape, "I64")]);
  }

  slice(x: string, axis: number, start: number, end = 2 ** 31): string {
    return this.op("Slice", [x, ...[start, end, axis].map((value) => this.constant([value], "I64"))]);
  }

  finish(...outputs: string[]): Uint8Array {
    const graph = message(...this.#fields, ...outputs.map((name): Field => [12, valueInfo(name, "F32")]));
    return message([1, 9], [7, graph], [8, message([2, 20])], [8, message([1, RUNTIME_DOMAIN], [2, 1])]);
  }

  #tensor(name: string, type: DataType, dims: number[], ...data: Field[]): string {
    const sides = dims.map((size): Field => [1, size]);
    this.#fields.push([5, message(...sides, [2, DATA_TYPES[type]], [8, name], ...data)]);
    return name;
  }
}
