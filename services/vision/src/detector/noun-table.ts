// Reading the everyday nouns takes SigLIP a minute or two on a robot, so it is done once, and kept beside the weights.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { EVERYDAY_NOUNS } from "../language/everyday-nouns.ts";
import { folderOf, type Model } from "../store/catalogue.ts";
import { type Embedding, promptFor } from "./embedding.ts";

/** The name is the file's version: it changes with the weights and with the list. */
function pathOf(model: Model): string {
  const about = JSON.stringify([model.shrunk, EVERYDAY_NOUNS.map(promptFor)]);
  return join(folderOf(model), `nouns-${createHash("sha256").update(about).digest("hex").slice(0, 12)}.f32`);
}

export const hasNounTable = (model: Model): boolean => existsSync(pathOf(model));

export async function writeNounTable(
  model: Model,
  read: (text: string) => Promise<Embedding>,
  signal?: AbortSignal,
): Promise<void> {
  const rows: Uint8Array[] = [];
  for (const noun of EVERYDAY_NOUNS) {
    signal?.throwIfAborted();
    rows.push(new Uint8Array((await read(promptFor(noun))).slice().buffer));
  }
  const partial = `${pathOf(model)}.${crypto.randomUUID()}`;
  await writeFile(partial, Buffer.concat(rows), { flush: true });
  await rename(partial, pathOf(model));
}

export async function readNounTable(model: Model): Promise<Embedding[]> {
  const all = new Float32Array(new Uint8Array(await readFile(pathOf(model))).buffer);
  const width = all.length / EVERYDAY_NOUNS.length;
  return EVERYDAY_NOUNS.map((_, at) => all.subarray(at * width, (at + 1) * width));
}
