import { statSync } from "node:fs";
import { mkdir, readdir, rm, statfs } from "node:fs/promises";
import { join } from "node:path";
import { sum } from "@robot-control/geometry";
import { folderOf, keptFiles, type Model, modelsFolder, remoteFile, SHRUNK_NAME, WEIGHTS_NAME } from "./catalogue.ts";
import { download, isIntact, sizeOf } from "./download.ts";
import { shrink } from "./shrink.ts";

/** Left free for the e-stop's latch, pictures and logs, which often share the disk. */
const SPARE_BYTES = 200e6;

export interface FetchOptions {
  signal?: AbortSignal | undefined;
  /** How many bytes of the publisher's weights are there. */
  onProgress?(model: Model, bytes: number): void;
}

export const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

/** A quick look, by sizes alone. */
export const looksWhole = (model: Model): boolean =>
  keptFiles(model).every(
    ([name, { bytes }]) => statSync(join(folderOf(model), name), { throwIfNoEntry: false })?.size === bytes,
  );

export async function isWhole(model: Model, folder = folderOf(model)): Promise<boolean> {
  for (const [name, file] of keptFiles(model)) if (!(await isIntact(join(folder, name), file))) return false;
  return true;
}

/** Also counts what a broken download left. */
export async function bytesOnDisk(model: Model): Promise<number> {
  const names = await readdir(folderOf(model)).catch(() => []);
  return sum(await Promise.all(names.map((name) => sizeOf(join(folderOf(model), name)))));
}

export const removeModel = (model: Model): Promise<void> => rm(folderOf(model), { recursive: true, force: true });

/** For getting these in turn. The publisher's weights and the shrunk ones are both on disk for a moment. */
export async function checkRoom(models: Model[]): Promise<void> {
  const folder = modelsFolder();
  await mkdir(folder, { recursive: true });
  let [kept, needed] = [0, 0];
  for (const model of models) {
    const atMost = sum(Object.values(model.files).map(({ bytes }) => bytes)) + (model.shrunk?.bytes ?? 0);
    const there = await bytesOnDisk(model);
    needed = Math.max(needed, kept + atMost - there + SPARE_BYTES);
    kept += sum(keptFiles(model).map(([, { bytes }]) => bytes)) - there;
  }
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= needed) return;
  throw new Error(
    `the disk has ${megabytes(bavail * bsize)} MB free, and the download takes ${megabytes(needed)} MB. ` +
      `Free some room for ${folder}, or set XDG_CACHE_HOME to a folder on another disk`,
  );
}

/** Downloads and shrinks whatever of a model is not on disk. An error gives the cause and the cure. */
export async function fetchModel(model: Model, { signal, onProgress }: FetchOptions = {}): Promise<void> {
  const at = (name: string): string => join(folderOf(model), name);
  const hasShrunk = async (): Promise<boolean> =>
    Boolean(model.shrunk && (await isIntact(at(SHRUNK_NAME), model.shrunk)));
  for (const [name, file] of Object.entries(model.files)) {
    const isWeights = name === WEIGHTS_NAME;
    if (isWeights && (await hasShrunk())) continue;
    try {
      if (!(await isIntact(at(name), file))) {
        await checkRoom([model]);
        const options = { signal, onProgress: (bytes: number) => isWeights && onProgress?.(model, bytes) };
        await download(remoteFile(model, name), at(name), options).catch(({ message }: Error) => {
          throw new Error(
            `${message}. Check the network or HF_ENDPOINT, or copy ${modelsFolder()} from another machine`,
          );
        });
      }
      if (isWeights && model.shrunk) {
        await checkRoom([model]);
        await shrink(at(name), at(SHRUNK_NAME), signal);
        if (!(await hasShrunk())) throw new Error(`${at(SHRUNK_NAME)} did not read back as written. Check the disk`);
      }
    } catch (error) {
      // A replica that shares the folder may have finished first, and taken the files away.
      if (!(await isWhole(model))) throw error;
    }
  }
  if (model.shrunk) await Promise.all(["", ".partial"].map((end) => rm(at(WEIGHTS_NAME + end), { force: true })));
}
