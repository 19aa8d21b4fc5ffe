import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { settingKeys } from "../keys.ts";
import { readValue } from "../read-value.ts";
import type { Settings } from "../settings.ts";
import { SettingsError } from "../settings-error.ts";
import { writeWhole } from "../write-whole.ts";
import type { Entry } from "./entry.ts";
import { type Environment, variable } from "./environment.ts";
import { readText } from "./read-text.ts";

const KEYS = ["mode", "base_url", "model", "api_key"] as const;
const FILE_NAME = "vision-model.json";
const FORMAT = 1;

/** The settings that the console saves, as one. */
export type ModelSettings = Pick<Settings["vision"], (typeof KEYS)[number]>;
export const MODEL_SETTINGS: string[] = KEYS.map((key) => `vision.${key}`);

const modelKeys = settingKeys.filter(({ name }) => MODEL_SETTINGS.includes(name));
const fileSchema = z.object({ format: z.literal(FORMAT), vision: z.partialRecord(z.enum(KEYS), z.string()) });

/** Those that are set. Any one of them wins over the whole saved choice, as a mix could send a key to another address. */
export const modelVariables = (env: Environment = process.env): string[] =>
  modelKeys.map((key) => key.variable).filter((name) => variable(env, name));

/** Checks typed values as the loader would. An empty one is unset. */
export function checkedModel(typed: Partial<Record<keyof ModelSettings, string | undefined>>): ModelSettings {
  const entries = modelKeys.map((key) => {
    const value = typed[key.key as keyof ModelSettings]?.trim();
    return [
      key.key,
      value || key.key === "mode" ? readValue({ name: key.name, value, source: "Not accepted" }, key) : undefined,
    ];
  });
  return Object.fromEntries(entries);
}

export const saveModel = (stateDir: string, vision: ModelSettings): void =>
  writeWhole(join(stateDir, FILE_NAME), { format: FORMAT, vision });

export function readSavedModel(
  stateDir: string,
  env: Environment,
  warn: (message: string) => void,
): Entry[] | undefined {
  const path = join(stateDir, FILE_NAME);
  if (!existsSync(path)) return undefined;
  const [overriding] = modelVariables(env);
  if (overriding) {
    warn(`The model that was saved in the console (${path}) is not used, as ${overriding} is set.`);
    return undefined;
  }
  const text = readText(path, "the saved model");
  try {
    const { vision } = fileSchema.parse(JSON.parse(text));
    return Object.entries(vision).map(([key, value]) => ({
      name: `vision.${key}`,
      value,
      source: `the console, in ${path}`,
    }));
  } catch {
    // The parser's own message would quote the file, and so the key.
    throw new SettingsError(
      `${path} is damaged, or from a later release. Delete it, and choose the model again in the console.`,
    );
  }
}

/** Settings that were loaded earlier, with the model that is saved now. */
export function withSavedModel(settings: Settings, env: Environment = process.env): Settings {
  const saved = readSavedModel(settings.state.dir, env, () => {});
  if (!saved) return settings;
  const typed = Object.fromEntries(saved.map(({ name, value }) => [name.replace("vision.", ""), String(value)]));
  return { ...settings, vision: { ...settings.vision, ...checkedModel({ mode: settings.vision.mode, ...typed }) } };
}
