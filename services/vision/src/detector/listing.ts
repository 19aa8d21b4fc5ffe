import { sum } from "@robot-control/geometry";
import { DETECTORS, keptFiles } from "../store/catalogue.ts";
import { bytesOnDisk, megabytes, removeModel } from "../store/store.ts";
import { isDownloaded } from "./downloadable.ts";

export interface ListedDetector {
  name: string;
  finds: string;
  state: "ready" | "incomplete" | "not downloaded";
  download_mb: number;
  /** What it takes once it is ready. */
  disk_mb: number;
}

export function listDetectors(): Promise<ListedDetector[]> {
  const listed = [...DETECTORS].map(async ([name, { models, finds }]): Promise<ListedDetector> => {
    const isBegun = sum(await Promise.all(models.map(bytesOnDisk))) > 0;
    return {
      name,
      finds,
      state: isDownloaded(name) ? "ready" : isBegun ? "incomplete" : "not downloaded",
      download_mb: megabytes(sum(models.flatMap(({ files }) => Object.values(files).map(({ bytes }) => bytes)))),
      disk_mb: megabytes(sum(models.flatMap(keptFiles).map(([, { bytes }]) => bytes))),
    };
  });
  return Promise.all(listed);
}

/** Removes a detector's files, but for those that `spared` also needs. Gives the megabytes freed. */
export async function removeDetector(name: string, spared: string): Promise<number> {
  const needed = name === spared ? [] : (DETECTORS.get(spared)?.models ?? []);
  const models = DETECTORS.get(name)!.models.filter((model) => !needed.includes(model));
  const bytes = sum(await Promise.all(models.map(bytesOnDisk)));
  await Promise.all(models.map(removeModel));
  return megabytes(bytes);
}
