import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SingleBar } from "cli-progress";
import { download, isIntact, type RemoteFile } from "./download.ts";

export const DETR_ID = "facebook/detr-resnet-50";
export const WEIGHTS_NAME = "model.safetensors";

/** The shipped graph reads its weights at fixed offsets, which fit this one file only. */
const weights = (): RemoteFile => ({
  url: `${(process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "")}/${DETR_ID}/resolve/main/${WEIGHTS_NAME}`,
  bytes: 166_587_896,
  sha256: "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
});

export const detrCacheFolder = (): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "robot-control", "models", DETR_ID);

export const holdsDetr = (folder: string): Promise<boolean> => isIntact(join(folder, WEIGHTS_NAME), weights());

/** A quick look, for tests and `doctor`. It does not check the file. */
export const isDetrCached = (): boolean => existsSync(join(detrCacheFolder(), WEIGHTS_NAME));

/** Downloads the weights into the cache. The bar goes to standard error, as a line now and then if that is a file. */
export async function downloadDetr(signal?: AbortSignal, onPercent?: (percent: number) => void): Promise<void> {
  const file = weights();
  const megabytes = (bytes: number): number => Math.round(bytes / 1e6);
  const bar = new SingleBar({
    format: `Downloading ${DETR_ID} [{bar}] {value} of {total} MB`,
    barsize: 24,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  const onProgress = (bytes: number): void => {
    if (bar.isActive) bar.update(megabytes(bytes));
    else bar.start(megabytes(file.bytes), megabytes(bytes));
    onPercent?.(Math.floor((100 * bytes) / file.bytes));
  };
  try {
    await download(file, join(detrCacheFolder(), WEIGHTS_NAME), { signal, onProgress });
  } catch (error) {
    const cure = `Check the network or HF_ENDPOINT, or set vision.detector to a folder that holds its ${WEIGHTS_NAME}`;
    throw new Error(`${(error as Error).message}. ${cure}`);
  } finally {
    bar.stop();
  }
}
