import { Graph } from "../onnx/graph.ts";
import type { Safetensors } from "../onnx/safetensors.ts";
import type { Graphs } from "../onnx/session.ts";
import { scaleOf } from "../store/shrink.ts";

/** What differs between the two models' encoders. */
export interface Family {
  epsilon: number;
  activation: "QuickGelu" | "FastGelu";
}

const LAYERS = 12;
const HEAD_WIDTH = 64;

/** The layers that OWL-ViT and SigLIP share, on values of [1, tokens, width]. */
export class Transformer extends Graph {
  readonly #eightBit = new Map<string, { values: string; rowScale: string }>();

  private constructor(
    weights: Safetensors,
    private readonly family: Family,
    private readonly device: keyof Graphs,
  ) {
    super(weights);
  }

  /** `build` returns the graph's outputs. */
  static graphs(weights: Safetensors, family: Family, build: (g: Transformer) => string[]): Graphs {
    const graphFor = (device: keyof Graphs): Uint8Array => {
      const g = new Transformer(weights, family, device);
      return g.finish(...build(g));
    };
    return { cpu: graphFor("cpu"), cuda: graphFor("cuda") };
  }

  linear(x: string, name: string): string {
    const product = this.#product(x, `${name}.weight`);
    return this.weights.tensors[`${name}.bias`] ? this.op("Add", [product, this.weight(`${name}.bias`)]) : product;
  }

  norm(x: string, name: string): string {
    const parts = [x, this.weight(`${name}.weight`), this.weight(`${name}.bias`)];
    return this.op("LayerNormalization", parts, { epsilon: { float: this.family.epsilon } });
  }

  unit(x: string): string {
    return this.op("Div", [x, this.op("ReduceL2", [x, this.constant([-1], "I64")])]);
  }

  attend(queryKeyValue: string[], width: number, isCausal = false): string {
    return this.op("MultiHeadAttention", queryKeyValue, { num_heads: width / HEAD_WIDTH, unidirectional: +isCausal });
  }

  feedForward(x: string, name: string): string {
    return this.linear(this.op(this.family.activation, [this.linear(x, `${name}.fc1`)]), `${name}.fc2`);
  }

  encoder(tokens: string, tower: string, isCausal = false): string {
    let x = tokens;
    for (let layer = 0; layer < LAYERS; layer++) {
      const name = `${tower}.encoder.layers.${layer}`;
      const normed = this.norm(x, `${name}.layer_norm1`);
      const parts = ["q", "k", "v"].map((part) => this.linear(normed, `${name}.self_attn.${part}_proj`));
      const mixed = this.attend(parts, this.weights.tensors[`${name}.layer_norm1.bias`]!.shape[0]!, isCausal);
      x = this.op("Add", [x, this.linear(mixed, `${name}.self_attn.out_proj`)]);
      x = this.op("Add", [x, this.feedForward(this.norm(x, `${name}.layer_norm2`), `${name}.mlp`)]);
    }
    return x;
  }

  /** One token for each square of a picture of [side, side, 3] bytes. */
  patches(rgb: string, name: string, side: number, mean: number[], spread: number[]): string {
    const [width = 0, , patch = 0] = this.weights.tensors[`${name}.weight`]!.shape;
    const across = side / patch;
    const centred = this.op("Sub", [this.op("Cast", [rgb], { to: 1 }), this.constant(mean.map((it) => 255 * it))]);
    const scaled = this.op("Mul", [centred, this.constant(spread.map((it) => 1 / (255 * it)))]);
    const squares = this.op("Transpose", [this.reshape(scaled, across, patch, across, patch, 3)], {
      perm: [0, 2, 4, 1, 3],
    });
    const kernel = this.op("Transpose", [this.reshape(this.weight(`${name}.weight`), width, -1)]);
    return this.op("MatMul", [this.reshape(squares, 1, across * across, -1), kernel]);
  }

  #product(x: string, name: string): string {
    const weight = this.weight(name);
    if (this.weights.tensors[name]!.dtype === "F32") return this.op("MatMul", [x, this.op("Transpose", [weight])]);
    const scale = this.weight(scaleOf(name));
    // CUDA has no 8-bit product with a scale for each output, so it gets floats back, once, as the graph loads.
    if (this.device === "cuda") {
      return this.op("MatMul", [x, this.op("Mul", [this.op("Cast", [weight], { to: 1 }), scale])]);
    }
    const { values, rowScale } = this.#inEightBits(x);
    const product = this.op("MatMulIntegerToFloat", [values, weight, this.constant(1 / 127), scale, this.#zero()]);
    return this.op("Mul", [product, rowScale]);
  }

  /** Each token gets its own scale. A few are hundreds of times the rest, and one scale for all would ruin SigLIP. */
  #inEightBits(x: string): { values: string; rowScale: string } {
    const known = this.#eightBit.get(x);
    if (known) return known;
    const extreme = (kind: string): string => this.op(kind, [x, this.constant([-1], "I64")]);
    const rowScale = this.op("Max", [extreme("ReduceMax"), this.op("Neg", [extreme("ReduceMin")])]);
    const even = this.op("Mul", [x, this.op("Reciprocal", [rowScale])]);
    const made = { values: this.op("QuantizeLinear", [even, this.constant(1 / 127), this.#zero()]), rowScale };
    this.#eightBit.set(x, made);
    return made;
  }

  #zero(): string {
    return this.constant(128, "U8");
  }
}

/** The rows of a tower's table for these tokens. The table stays on disk, as a phrase needs a dozen of its rows. */
export async function tokenRows(weights: Safetensors, tower: string, ids: number[]): Promise<Float32Array> {
  const name = `${tower}.embeddings.token_embedding.weight`;
  const width = weights.tensors[name]!.shape[1]!;
  const rows = new Float32Array(ids.length * width);
  await Promise.all(
    [...new Set(ids)].map(async (id) => {
      const [values, scale] = await Promise.all([weights.read(name, id, 1), weights.read(scaleOf(name), id, 1)]);
      const [factor = 0] = new Float32Array(scale);
      const row = Float32Array.from(new Int8Array(values), (value) => value * factor);
      for (const [at, other] of ids.entries()) if (other === id) rows.set(row, at * width);
    }),
  );
  return rows;
}
