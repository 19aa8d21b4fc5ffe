import { bestFirst, mean } from "@robot-control/geometry";
import { LRUCache } from "lru-cache";
import { dot, type Embedding, promptFor } from "../detector/embedding.ts";
import type { WordModels } from "../detector/model.ts";
import type { Description } from "../language/description.ts";
import { EVERYDAY_NOUNS } from "../language/everyday-nouns.ts";
import { SYNONYM } from "./thresholds.ts";

/** What one model makes of a phrase: of all that it says of the thing, and of its kind alone. */
export interface Words {
  looks: Embedding;
  kind: Embedding;
}

export interface Reading {
  proposer: Words;
  checker?: (Words & { name: Embedding }) | undefined;
  /** The everyday nouns that come nearest to the kind, as indices. */
  kin: number[];
  /** The everyday nouns that name something else. */
  rivals: number[];
  isForeign: boolean;
}

/** A run of letters that OWL-ViT, which knows English alone, cannot read. */
const FOREIGN = /(?:(?!\p{Script=Latin})\p{L})+/gu;
const CACHED_TEXTS = 500;

export const isForeign = (text: string): boolean => text.search(FOREIGN) >= 0;

/** Reads phrases for both models, and carries other scripts over to English by the nearest everyday noun. */
export class Reader {
  readonly #texts = new LRUCache<string, Embedding>({ max: CACHED_TEXTS });
  readonly #middle: Embedding;
  readonly #nouns: Embedding[];

  constructor(readonly models: WordModels) {
    const { nouns } = models.checker ?? models.proposer;
    this.#middle = nouns[0]!.map((_, at) => mean(nouns.map((noun) => noun[at]!)));
    this.#nouns = nouns.map((noun) => this.#centred(noun));
  }

  async read({ looks, kind, name }: Description): Promise<Reading> {
    const { proposer, checker } = this.models;
    const likeness = await this.#likenessTo(kind);
    const nouns = bestFirst([...likeness.keys()], (at) => likeness[at]!);
    const [own, head] = [` ${looks} `, ` ${kind.split(" of ")[0]!.split(" ").at(-1)}`];
    // A "bottle" is no rival to a "ketchup bottle", nor is that to a "bottle". A "mustard bottle" is to the first.
    const overlaps = (noun: string): boolean =>
      own.includes(` ${noun} `) || (` ${kind}` === head && noun.endsWith(head));
    return {
      proposer: {
        looks: await this.#text(proposer, await this.#inEnglish(looks)),
        kind: await this.#text(proposer, await this.#inEnglish(kind)),
      },
      checker: checker && {
        looks: await this.#text(checker, looks),
        kind: await this.#text(checker, kind),
        name: await this.#text(checker, name),
      },
      isForeign: isForeign(kind),
      kin: nouns.slice(0, 3).filter((at) => likeness[at]! > 0.8 * likeness[nouns[0]!]!),
      rivals: nouns.filter((at) => likeness[at]! < SYNONYM && !overlaps(EVERYDAY_NOUNS[at]!)),
    };
  }

  async #inEnglish(text: string): Promise<string> {
    let english = text;
    for (const [run] of text.matchAll(FOREIGN)) {
      const likeness = await this.#likenessTo(run);
      english = english.replace(run, ` ${EVERYDAY_NOUNS[likeness.indexOf(Math.max(...likeness))]} `);
    }
    return english.replace(/ +/g, " ").trim();
  }

  async #likenessTo(words: string): Promise<number[]> {
    const own = this.#centred(await this.#text(this.models.checker ?? this.models.proposer, words));
    return this.#nouns.map((noun) => dot(noun, own));
  }

  /** All captions share much, which would hide how two nouns differ. */
  #centred(words: Embedding): Embedding {
    const apart = words.map((value, at) => value - this.#middle[at]!);
    const length = Math.sqrt(dot(apart, apart));
    return apart.map((value) => value / length);
  }

  async #text(
    model: { read(text: string): Promise<Embedding>; nouns: Embedding[] },
    words: string,
  ): Promise<Embedding> {
    const key = `${model === this.models.proposer} ${words}`;
    const read =
      model.nouns[EVERYDAY_NOUNS.indexOf(words)] ?? this.#texts.get(key) ?? (await model.read(promptFor(words)));
    this.#texts.set(key, read);
    return read;
  }
}
