import type { Picture } from "@robot-control/frames";
import type { Box } from "@robot-control/geometry";
import type { Embedding } from "./embedding.ts";
import type { Proposer } from "./owl.ts";
import type { Checker } from "./siglip.ts";

export interface Detection {
  box: Box;
  /** By class name, from 0 to 1. Classes with next to no score are left out. */
  scores: Map<string, number>;
}

/** A model with a fixed list of classes. DETR and YOLO are the same to everything above this. */
export interface ClassModel {
  /** In lower case, with spaces between words. */
  readonly classes: readonly string[];
  readonly device: string;
  detect(picture: Picture): Promise<Detection[]>;
  close(): Promise<void>;
}

/** A model, and what it makes of each of the everyday nouns. */
export type WithNouns<Reader> = Reader & { nouns: Embedding[] };

/** Models that take any words. */
export interface WordModels {
  readonly proposer: WithNouns<Proposer>;
  /** Unset in the smaller choice. */
  readonly checker?: WithNouns<Checker> | undefined;
  readonly device: string;
  close(): Promise<void>;
}

export type DetectorModel = ClassModel | WordModels;
