import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Logger, type Settings, SettingsError } from "@robot-control/config";
import { DETECTORS, DETR, FULL_DETECTOR, type Model, SMALL_DETECTOR, WEIGHTS_NAME } from "../store/catalogue.ts";
import { isWhole } from "../store/store.ts";
import { openDetr } from "./detr.ts";
import { canOpen, checkRoomFor, modelsOf, openDownloaded, prepare } from "./downloadable.ts";
import type { DetectorModel } from "./model.ts";
import { openYolo } from "./yolo.ts";

type VisionSettings = Settings["vision"];

/** A robot often starts before its network does. */
const RETRY_AFTER_MS = 60_000;

/** What answers until a detector is on disk: the first of these that is. */
const STAND_INS: Record<string, string[]> = {
  [FULL_DETECTOR]: [DETR.id, SMALL_DETECTOR],
  [SMALL_DETECTOR]: [DETR.id],
};

/** The detector that the settings ask for: a file, a folder or a name. Empty if they need none. */
export function detectorName({ mode, detector, yolo_model_path }: VisionSettings): string {
  if (mode === "OnlyOnline") return "";
  return yolo_model_path ?? (detector === "none" ? "" : detector);
}

/** Gets the settings' detector, if it is one that can be downloaded. An error says what is missing. */
export async function fetchDetector(settings: Settings, signal?: AbortSignal): Promise<void> {
  const name = detectorName(settings.vision);
  try {
    await checkRoomFor(name);
    for (const model of modelsOf(name)) await prepare(model, { signal });
  } catch (error) {
    throw new Error(`The detector ${name} is missing: ${(error as Error).message}.`);
  }
}

/** Gets a model ready in the background, so that the service can answer without it meanwhile. */
export class Detector {
  readonly name: string;
  /** "loading", "downloading, 40%", "preparing", "ready", or "missing: " and the cause. */
  state = "loading";
  /** The detector that answers: this one, a stand-in, or none. */
  inUse = "";
  device = "";
  readonly #settings: VisionSettings;
  readonly #log: Logger;
  readonly #closing = new AbortController();
  readonly #users = new Set<Promise<unknown>>();
  /** It never waits for a download, and so no query does. */
  #model: Promise<DetectorModel | undefined> = Promise.resolve(undefined);
  #work: Promise<void> = Promise.resolve();
  #retryAtMs = Infinity;

  constructor(settings: VisionSettings, log: Logger) {
    this.name = detectorName(settings);
    this.#settings = settings;
    this.#log = log;
    if (settings.yolo_model_path) {
      if (!existsSync(this.name)) {
        throw new SettingsError(`vision.yolo_model_path: ${this.name} does not exist. Name an ONNX file.`);
      }
      this.#replace(() => this.#open(this.name, () => openYolo(this.name, this.#options)));
    } else if (DETECTORS.has(this.name)) {
      this.#replace(() => this.#openBest());
      this.#work = this.#model.then(() => (this.state === "loading" ? this.#download() : undefined));
    } else if (existsSync(join(this.name, WEIGHTS_NAME))) {
      this.#replace(() => this.#open(this.name, () => this.#openFolder()));
    } else {
      const choices = `${[...DETECTORS.keys()].join(", ")}, none, or a folder that holds DETR's ${WEIGHTS_NAME}`;
      throw new SettingsError(`vision.detector: expected ${choices}, and got ${this.name}.`);
    }
  }

  /** Runs `work` with the best model that is on disk, if any is. The model stays open until the work ends. */
  use<Result>(work: (model: DetectorModel | undefined) => Promise<Result>): Promise<Result> {
    if (Date.now() > this.#retryAtMs) this.#work = this.#download();
    const result = this.#model.then(work);
    this.#users.add(result);
    return result.finally(() => this.#users.delete(result));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#work;
    await (await this.#model)?.close();
  }

  get #options(): { device: VisionSettings["device"]; log: Logger } {
    return { device: this.#settings.device, log: this.#log };
  }

  /** The old model closes first, as a robot may have no memory for both. */
  #replace(open: () => Promise<DetectorModel | undefined>): void {
    const [old, users] = [this.#model, [...this.#users]];
    this.#model = (async () => {
      await Promise.allSettled(users);
      await (await old)?.close();
      this.inUse = "";
      return open();
    })();
  }

  async #open(name: string, open: () => Promise<DetectorModel>): Promise<DetectorModel | undefined> {
    if (this.#closing.signal.aborted) return undefined;
    try {
      const model = await open();
      [this.inUse, this.device] = [name, model.device];
      if (name === this.name) this.state = "ready";
      this.#log.info(`The detector ${name} is ready, on ${model.device}.`);
      return model;
    } catch (error) {
      if (name === this.name) this.#giveUp(error as Error);
      else this.#log.warn(`The detector ${name} cannot stand in: ${(error as Error).message}.`);
      return undefined;
    }
  }

  async #openBest(): Promise<DetectorModel | undefined> {
    for (const name of [this.name, ...(STAND_INS[this.name] ?? [])]) {
      if (await canOpen(name).catch(() => false)) return this.#open(name, () => openDownloaded(name, this.#options));
    }
    return undefined;
  }

  async #openFolder(): Promise<DetectorModel> {
    if (await isWhole(DETR, this.name)) return openDetr(this.name, this.#options);
    throw new Error(`its ${WEIGHTS_NAME} is not that of ${DETR.id}. Download it again`);
  }

  async #download(): Promise<void> {
    this.#retryAtMs = Infinity;
    if (this.state === "loading") this.state = "downloading";
    const models = modelsOf(this.name);
    const bytesOf = (some: Model[]): number => some.reduce((total, it) => total + it.files[WEIGHTS_NAME]!.bytes, 0);
    const onProgress = (model: Model, bytes: number): void => {
      const share = (bytesOf(models.slice(0, models.indexOf(model))) + bytes) / bytesOf(models);
      this.state = share < 1 ? `downloading, ${Math.floor(100 * share)}%` : "preparing";
    };
    try {
      await checkRoomFor(this.name);
      for (const model of models) {
        this.#closing.signal.throwIfAborted();
        await prepare(model, { signal: this.#closing.signal, onProgress });
        if (model === models.at(-1)) this.state = "loading";
        if (this.state === "loading" || !this.inUse) this.#replace(() => this.#openBest());
      }
    } catch (error) {
      this.#retryAtMs = Date.now() + RETRY_AFTER_MS;
      this.#giveUp(error as Error);
    }
  }

  #giveUp(error: Error): void {
    this.state = `missing: ${error.message}`;
    if (!this.#closing.signal.aborted) this.#log.warn(`The detector ${this.name} is ${this.state}.`);
  }
}
