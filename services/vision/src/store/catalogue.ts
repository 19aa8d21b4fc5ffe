import { homedir } from "node:os";
import { join } from "node:path";
import type { Fingerprint, RemoteFile } from "./download.ts";

/** A model as its publisher offers it on the hub. */
export interface Model {
  id: string;
  files: Record<string, Fingerprint>;
  /** What `shrink` makes of its weights, which then takes their place. */
  shrunk?: Fingerprint;
}

export const WEIGHTS_NAME = "model.safetensors";
export const SHRUNK_NAME = "model-8bit.safetensors";

export const OWL = {
  id: "google/owlvit-base-patch32",
  tokenizer: "vocab.json",
  files: {
    "vocab.json": { bytes: 1_059_962, sha256: "e089ad92ba36837a0d31433e555c8f45fe601ab5c221d4f607ded32d9f7a4349" },
    [WEIGHTS_NAME]: { bytes: 612_983_940, sha256: "4dbe0399f0b7d7c8dddf1535a98769cc30743bebc877aea681998c8d984ce52b" },
  },
  shrunk: { bytes: 168_234_204, sha256: "1d19ddc98757be56b2a209df9649e953f458222ea5754858b1cdd492b1a86aff" },
};

export const SIGLIP = {
  id: "google/siglip2-base-patch16-224",
  tokenizer: "tokenizer.model",
  files: {
    "tokenizer.model": { bytes: 4_241_003, sha256: "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2" },
    [WEIGHTS_NAME]: {
      bytes: 1_500_800_904,
      sha256: "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    },
  },
  shrunk: { bytes: 388_933_832, sha256: "fce925137fca33cf1ae216f7c03972875af2131f15223500970e748bf57016c4" },
};

/** The shipped graph reads its weights at fixed offsets, which fit this one file only. */
export const DETR: Model = {
  id: "facebook/detr-resnet-50",
  files: {
    [WEIGHTS_NAME]: { bytes: 166_587_896, sha256: "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81" },
  },
};

export const FULL_DETECTOR = "owlvit-siglip2";
export const SMALL_DETECTOR = "owlvit";

/** Each value of `vision.detector` that can be downloaded. */
export const DETECTORS = new Map<string, { models: Model[]; finds: string }>([
  [FULL_DETECTOR, { models: [OWL, SIGLIP], finds: "any noun, in English or Chinese" }],
  [SMALL_DETECTOR, { models: [OWL], finds: "any English noun, less surely; for 4 GB boards" }],
  [DETR.id, { models: [DETR], finds: "COCO's 80 classes" }],
]);

export const modelsFolder = (): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "robot-control", "models");

export const folderOf = ({ id }: Model): string => join(modelsFolder(), id);

/** The files that stay on disk. */
export function keptFiles({ files, shrunk }: Model): [name: string, fingerprint: Fingerprint][] {
  const { [WEIGHTS_NAME]: _, ...others } = files;
  return Object.entries(shrunk ? { ...others, [SHRUNK_NAME]: shrunk } : files);
}

export function remoteFile({ id, files }: Model, name: string): RemoteFile {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  return { url: `${hub}/${id}/resolve/main/${name}`, ...files[name]! };
}
