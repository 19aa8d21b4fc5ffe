import { join } from "node:path";
import type { Picture } from "@robot-control/frames";
import { type Box, wholePixels } from "@robot-control/geometry";
import sharp from "sharp";
import { Safetensors } from "../onnx/safetensors.ts";
import { type OnnxOptions, openAll } from "../onnx/session.ts";
import { OWL, SHRUNK_NAME } from "../store/catalogue.ts";
import { dot, type Embedding } from "./embedding.ts";
import { clipTokenizer } from "./tokenizer.ts";
import { type Family, Transformer, tokenRows } from "./transformer.ts";

/** One of the boxes that OWL-ViT sees in a picture, whatever is asked. */
export interface Proposal {
  box: Box;
  slope: Float32Array;
  offset: number;
  /** `logitOf` it, for each of the nouns that `look` was given. */
  nounLogits: Float32Array;
}

/** How well words fit a box. */
export const logitOf = ({ slope, offset }: Proposal, words: Embedding): number => dot(slope, words) + offset;

/** OWL-ViT, which proposes boxes for English words. */
export interface Proposer {
  readonly device: string;
  look(picture: Picture, nouns: Embedding[]): Promise<Proposal[]>;
  read(text: string): Promise<Embedding>;
  knows(word: string): boolean;
  close(): Promise<void>;
}

const FAMILY: Family = { epsilon: 1e-5, activation: "QuickGelu" };
const [SIDE, PATCHES_ACROSS, WIDTH] = [768, 24, 512];
const MEAN = [0.48145466, 0.4578275, 0.40821073];
const SPREAD = [0.26862954, 0.26130258, 0.27577711];
const [START, END, MOST_TOKENS] = [49406, 49407, 16];
const [PICTURE, TEXT] = ["owlvit.vision_model", "owlvit.text_model"];

/** Each box starts out as its own patch. */
function boxBias(): number[] {
  const logit = (share: number): number => Math.log((share + 1e-4) / (1 - share + 1e-4));
  return [...Array(PATCHES_ACROSS ** 2).keys()].flatMap((at) =>
    [1 + (at % PATCHES_ACROSS), 1 + Math.floor(at / PATCHES_ACROSS), 1, 1].map((it) => logit(it / PATCHES_ACROSS)),
  );
}

function pictureGraph(g: Transformer): string[] {
  const [rgb, nouns] = [g.input("rgb", "U8", [SIDE, SIDE, 3]), g.input("nouns", "F32", ["nouns", WIDTH])];
  const first = g.reshape(g.weight(`${PICTURE}.embeddings.class_embedding`), 1, 1, -1);
  const patches = g.patches(rgb, `${PICTURE}.embeddings.patch_embedding`, SIDE, MEAN, SPREAD);
  const positions = g.weight(`${PICTURE}.embeddings.position_embedding.weight`);
  const tokens = g.norm(
    g.op("Add", [g.op("Concat", [first, patches], { axis: 1 }), positions]),
    `${PICTURE}.pre_layernorm`,
  );
  const all = g.norm(g.encoder(tokens, PICTURE), `${PICTURE}.post_layernorm`);
  const x = g.norm(g.op("Mul", [g.slice(all, 1, 1), g.slice(all, 1, 0, 1)]), "layer_norm");

  const hidden = g.op("Gelu", [g.linear(g.op("Gelu", [g.linear(x, "box_head.dense0")]), "box_head.dense1")]);
  const bias = g.constant(boxBias(), "F32", [PATCHES_ACROSS ** 2, 4]);
  const boxes = g.op("Sigmoid", [g.op("Add", [g.linear(hidden, "box_head.dense2"), bias])]);
  const scale = g.op("Add", [g.op("Elu", [g.linear(x, "class_head.logit_scale")]), g.constant(1)]);
  const slopes = g.op("Mul", [g.unit(g.linear(x, "class_head.dense0")), scale]);
  const offsets = g.op("Mul", [g.linear(x, "class_head.logit_shift"), scale]);
  return [boxes, slopes, offsets, g.op("Add", [g.op("MatMul", [slopes, g.op("Transpose", [nouns])]), offsets])];
}

/** No token sees those after it, so the text needs no padding. */
function textGraph(g: Transformer): string[] {
  const rows = g.input("rows", "F32", [1, "tokens", WIDTH]);
  const table = g.weight(`${TEXT}.embeddings.position_embedding.weight`);
  const positions = g.op("Slice", [table, g.constant([0], "I64"), g.op("Shape", [rows], { start: 1, end: 2 })]);
  const last = g.slice(g.encoder(g.op("Add", [rows, positions]), TEXT, true), 1, -1);
  return [g.unit(g.linear(g.norm(last, `${TEXT}.final_layer_norm`), "owlvit.text_projection"))];
}

/** `folder` holds the shrunk weights and the tokenizer. */
export async function openOwl(folder: string, options: OnnxOptions): Promise<Proposer> {
  const tokenizer = await clipTokenizer(join(folder, OWL.tokenizer));
  const weights = await Safetensors.open(join(folder, SHRUNK_NAME));
  const graphs = [pictureGraph, textGraph].map((build) => Transformer.graphs(weights, FAMILY, build));
  const { sessions, close } = await openAll(graphs, weights, options);
  const [pictures, texts] = [sessions[0]!, sessions[1]!];

  async function look(picture: Picture, nouns: Embedding[]): Promise<Proposal[]> {
    const data = await sharp(picture.jpeg).resize(SIDE, SIDE, { fit: "fill", kernel: "cubic" }).raw().toBuffer();
    const count = nouns.length;
    const table = new Float32Array(count * WIDTH);
    for (const [at, noun] of nouns.entries()) table.set(noun, at * WIDTH);
    const outputs = await pictures.run({ data, dims: [SIDE, SIDE, 3] }, { data: table, dims: [count, WIDTH] });
    const [boxes, slopes, offsets, logits] = outputs.map((output) => output.data);
    return Array.from(offsets!, (offset, at): Proposal => {
      const [x = 0, y = 0, wide = 0, high = 0] = boxes!.subarray(4 * at, 4 * at + 4);
      const [x1, x2] = [(x - wide / 2) * picture.width, (x + wide / 2) * picture.width];
      const [y1, y2] = [(y - high / 2) * picture.height, (y + high / 2) * picture.height];
      return {
        box: wholePixels({ x1, y1, x2, y2 }, picture),
        slope: slopes!.subarray(WIDTH * at, WIDTH * (at + 1)),
        offset,
        nounLogits: logits!.subarray(count * at, count * (at + 1)),
      };
    });
  }

  async function read(text: string): Promise<Embedding> {
    const ids = [START, ...tokenizer.idsOf(text).slice(0, MOST_TOKENS - 2), END];
    return (await texts.run({ data: await tokenRows(weights, TEXT, ids), dims: [1, ids.length, WIDTH] }))[0]!.data;
  }

  return { device: pictures.device, look, read, knows: tokenizer.knows, close };
}
