// The detectors that `vision.detector` can name, from the hub to a loaded model.
import { silentLogger } from "@robot-control/config";
import type { OnnxOptions } from "../onnx/session.ts";
import { DETECTORS, DETR, FULL_DETECTOR, folderOf, type Model, OWL, SIGLIP } from "../store/catalogue.ts";
import { progressBar } from "../store/progress-bar.ts";
import { checkRoom, type FetchOptions, fetchModel, isWhole, looksWhole } from "../store/store.ts";
import { openDetr } from "./detr.ts";
import type { DetectorModel } from "./model.ts";
import { hasNounTable, readNounTable, writeNounTable } from "./noun-table.ts";
import { openOwl } from "./owl.ts";
import { openSiglip } from "./siglip.ts";

export const modelsOf = (name: string): Model[] => DETECTORS.get(name)?.models ?? [];

/** A quick look, which does not check the files' content. */
export const isDownloaded = (name: string): boolean =>
  DETECTORS.has(name) && modelsOf(name).every((model) => looksWhole(model) && (model === DETR || hasNounTable(model)));

export async function canOpen(name: string): Promise<boolean> {
  return isDownloaded(name) && (await Promise.all(modelsOf(name).map((model) => isWhole(model)))).every(Boolean);
}

/** Before the first byte, so that no download is begun that cannot end. */
export async function checkRoomFor(name: string): Promise<void> {
  const missing = modelsOf(name).filter((model) => !looksWhole(model));
  if (missing.length) await checkRoom(missing);
}

/** Does what is left to do before a model can be opened, with a progress bar. */
export async function prepare(model: Model, { signal, onProgress }: FetchOptions = {}): Promise<void> {
  const bar = progressBar(model);
  const show = (_: Model, bytes: number): void => {
    bar.update(bytes);
    onProgress?.(model, bytes);
  };
  await fetchModel(model, { signal, onProgress: show }).finally(bar.stop);
  if (model === DETR || hasNounTable(model)) return;
  console.error(`Preparing ${model.id}, which takes a minute or two on a small computer.`);
  const reader = await (model === OWL ? openOwl : openSiglip)(folderOf(model), { device: "cpu", log: silentLogger });
  await writeNounTable(model, reader.read, signal).finally(reader.close);
}

export async function openDownloaded(name: string, options: OnnxOptions): Promise<DetectorModel> {
  if (name === DETR.id) return openDetr(folderOf(DETR), options);
  const proposer = { nouns: await readNounTable(OWL), ...(await openOwl(folderOf(OWL), options)) };
  try {
    const checker =
      name === FULL_DETECTOR
        ? { nouns: await readNounTable(SIGLIP), ...(await openSiglip(folderOf(SIGLIP), options)) }
        : undefined;
    const close = async (): Promise<void> => void (await Promise.all([proposer.close(), checker?.close()]));
    return { proposer, checker, device: proposer.device, close };
  } catch (error) {
    await proposer.close();
    throw error;
  }
}
