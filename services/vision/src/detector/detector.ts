import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Logger, type Settings, SettingsError } from "@robot-control/config";
import { openDetr } from "./detr.ts";
import type { DetectorModel } from "./model.ts";
import { DETR_ID, detrCacheFolder, downloadDetr, holdsDetr, WEIGHTS_NAME } from "./weights.ts";
import { openYolo } from "./yolo.ts";

type VisionSettings = Settings["vision"];

/** A robot often starts before its network does. */
const RETRY_AFTER_MS = 60_000;

/** The detector that the settings ask for: a file, a folder or the default's id. Empty if they need none. */
export function detectorName({ mode, detector, yolo_model_path }: VisionSettings): string {
  if (mode === "OnlyOnline") return "";
  return yolo_model_path ?? (detector === "none" ? "" : detector);
}

/** Puts the default detector's weights in the cache, if the settings need them. An error says what is missing. */
export async function fetchDetector(settings: Settings, signal?: AbortSignal): Promise<void> {
  if (detectorName(settings.vision) !== DETR_ID || (await holdsDetr(detrCacheFolder()))) return;
  await downloadDetr(signal).catch((error: Error) => {
    throw new Error(`The detector ${DETR_ID} is missing: ${error.message}.`);
  });
}

/** Gets a model ready in the background, so that the service can answer without it meanwhile. */
export class Detector {
  readonly name: string;
  /** "loading", "downloading, 40%", "ready", or "missing: " and the cause. */
  state = "loading";
  device = "";
  readonly #settings: VisionSettings;
  readonly #log: Logger;
  readonly #closing = new AbortController();
  /** Empty for the whole of a download, which no query should wait for. */
  #fromDisk: Promise<DetectorModel | undefined> = Promise.resolve(undefined);
  #download: Promise<void> = Promise.resolve();
  #retryAtMs = Infinity;

  constructor(settings: VisionSettings, log: Logger) {
    this.name = detectorName(settings);
    this.#settings = settings;
    this.#log = log;
    if (settings.yolo_model_path && !existsSync(this.name)) {
      throw new SettingsError(`vision.yolo_model_path: ${this.name} does not exist. Name an ONNX file.`);
    }
    if (!settings.yolo_model_path && this.name !== DETR_ID && !existsSync(join(this.name, WEIGHTS_NAME))) {
      throw new SettingsError(
        `vision.detector: expected ${DETR_ID}, none, or a folder that holds its ${WEIGHTS_NAME}, and got ${this.name}.`,
      );
    }
    this.#start();
  }

  /** Waits for a load from disk. Undefined during a download, and if the model is missing. */
  model(): Promise<DetectorModel | undefined> {
    if (Date.now() > this.#retryAtMs) this.#startDownload();
    return this.#fromDisk;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#download;
    await (await this.#fromDisk)?.close();
  }

  #start(): void {
    this.state = "loading";
    this.#fromDisk = this.#load().catch((error: Error) => this.#giveUp(error));
  }

  async #load(): Promise<DetectorModel | undefined> {
    const options = { device: this.#settings.device, log: this.#log };
    const folder = this.name === DETR_ID ? detrCacheFolder() : this.name;
    if (!this.#settings.yolo_model_path && !(await holdsDetr(folder))) {
      if (this.name !== DETR_ID) throw new Error(`its ${WEIGHTS_NAME} is not that of ${DETR_ID}. Download it again`);
      this.#startDownload();
      return undefined;
    }
    if (this.#closing.signal.aborted) return undefined;
    const model = await (this.#settings.yolo_model_path ? openYolo(this.name, options) : openDetr(folder, options));
    this.state = "ready";
    this.device = model.device;
    this.#log.info(`The detector ${this.name} is ready, on ${model.device}.`);
    return model;
  }

  #startDownload(): void {
    this.#retryAtMs = Infinity;
    if (this.state === "loading") this.state = "downloading";
    const onPercent = (percent: number): void => {
      this.state = `downloading, ${percent}%`;
    };
    this.#download = downloadDetr(this.#closing.signal, onPercent).then(
      () => this.#start(),
      (error: Error) => {
        this.#retryAtMs = Date.now() + RETRY_AFTER_MS;
        this.#giveUp(error);
      },
    );
  }

  #giveUp(error: Error): undefined {
    this.state = `missing: ${error.message}`;
    if (!this.#closing.signal.aborted) this.#log.warn(`The detector ${this.name} is ${this.state}.`);
  }
}
