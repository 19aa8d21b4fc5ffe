import { join } from "node:path";
import type { Picture } from "@robot-control/frames";
import { type Box, wholePixels } from "@robot-control/geometry";
import sharp from "sharp";
import { Safetensors } from "../onnx/safetensors.ts";
import { type OnnxOptions, openAll } from "../onnx/session.ts";
import { SHRUNK_NAME, SIGLIP } from "../store/catalogue.ts";
import { dot, type Embedding } from "./embedding.ts";
import { sentencePieceTokenizer } from "./tokenizer.ts";
import { type Family, Transformer, tokenRows } from "./transformer.ts";

/** SigLIP 2, which checks one box against words in any language. */
export interface Checker {
  look(picture: Picture, box: Box): Promise<Embedding>;
  read(text: string): Promise<Embedding>;
  logit(crop: Embedding, words: Embedding): number;
  close(): Promise<void>;
}

const FAMILY: Family = { epsilon: 1e-6, activation: "FastGelu" };
const [SIDE, WIDTH] = [224, 768];
const HALF = [0.5, 0.5, 0.5];
const [PADDING, END, TOKENS] = [0, 1, 64];
const [PICTURE, TEXT] = ["vision_model", "text_model"];
/** Of the box's own size, on each side. It shows the thing's outline. */
const MARGIN = 0.08;

function pictureGraph(g: Transformer): string[] {
  const name = `${PICTURE}.embeddings.patch_embedding`;
  const patches = g.patches(g.input("rgb", "U8", [SIDE, SIDE, 3]), name, SIDE, HALF, HALF);
  const positions = g.op("Add", [
    g.weight(`${PICTURE}.embeddings.position_embedding.weight`),
    g.weight(`${name}.bias`),
  ]);
  const x = g.norm(g.encoder(g.op("Add", [patches, positions]), PICTURE), `${PICTURE}.post_layernorm`);

  const head = `${PICTURE}.head`;
  const parts = [g.weight(`${head}.probe`), x, x].map((source, at) => {
    const third = (of: string): string => g.slice(g.weight(`${head}.attention.${of}`), 0, at * WIDTH, (at + 1) * WIDTH);
    return g.op("Add", [g.op("MatMul", [source, g.op("Transpose", [third("in_proj_weight")])]), third("in_proj_bias")]);
  });
  const pooled = g.linear(g.attend(parts, WIDTH), `${head}.attention.out_proj`);
  return [g.unit(g.op("Add", [pooled, g.feedForward(g.norm(pooled, `${head}.layernorm`), `${head}.mlp`)]))];
}

/** It was trained on padded text, and reads its answer from the last token of the padding. */
function textGraph(g: Transformer): string[] {
  const positions = g.weight(`${TEXT}.embeddings.position_embedding.weight`);
  const all = g.encoder(g.op("Add", [g.input("rows", "F32", [1, TOKENS, WIDTH]), positions]), TEXT);
  return [g.unit(g.linear(g.norm(g.slice(all, 1, -1), `${TEXT}.final_layer_norm`), `${TEXT}.head`))];
}

function cropOf(picture: Picture, { x1, y1, x2, y2 }: Box): Promise<Buffer> {
  const [wide, high] = [MARGIN * (x2 - x1), MARGIN * (y2 - y1)];
  const box = wholePixels({ x1: x1 - wide, y1: y1 - high, x2: x2 + wide, y2: y2 + high }, picture);
  return sharp(picture.jpeg)
    .extract({ left: box.x1, top: box.y1, width: box.x2 - box.x1, height: box.y2 - box.y1 })
    .resize(SIDE, SIDE, { fit: "contain", background: "#808080" })
    .raw()
    .toBuffer();
}

/** `folder` holds the shrunk weights and the tokenizer. */
export async function openSiglip(folder: string, options: OnnxOptions): Promise<Checker> {
  const tokenizer = await sentencePieceTokenizer(join(folder, SIGLIP.tokenizer));
  const weights = await Safetensors.open(join(folder, SHRUNK_NAME));
  const number = async (name: string): Promise<number> => new Float32Array(await weights.read(name))[0]!;
  const [scale, bias] = [Math.exp(await number("logit_scale")), await number("logit_bias")];
  const graphs = [pictureGraph, textGraph].map((build) => Transformer.graphs(weights, FAMILY, build));
  const { sessions, close } = await openAll(graphs, weights, options);
  const [pictures, texts] = [sessions[0]!, sessions[1]!];
  return {
    look: async (picture, box) =>
      (await pictures.run({ data: await cropOf(picture, box), dims: [SIDE, SIDE, 3] }))[0]!.data,
    async read(text) {
      const own = [...tokenizer.idsOf(text).slice(0, TOKENS - 1), END];
      const ids = Array.from({ length: TOKENS }, (_, at) => own[at] ?? PADDING);
      return (await texts.run({ data: await tokenRows(weights, TEXT, ids), dims: [1, TOKENS, WIDTH] }))[0]!.data;
    },
    logit: (crop, words) => scale * dot(crop, words) + bias,
    close,
  };
}
