import JSON5 from "json5";
import { SettingsError } from "../settings-error.ts";
import type { Entry } from "./entry.ts";
import { readText } from "./read-text.ts";

const KEYS = ["api_key", "base_url", "model"];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The vendor's own files differ in the case of their keys. A blank value is one that was not filled in. */
function lookUp(object: unknown, name: string): unknown {
  const value = isObject(object) && Object.entries(object).find(([key]) => key.trim().toLowerCase() === name)?.[1];
  return (typeof value === "string" ? value.trim() : value) || undefined;
}

function parse(path: string): unknown {
  const text = readText(path, "the vendor's file");
  try {
    // JSON5, since people edit this file by hand, and because its errors never quote the text, which holds a key.
    return JSON5.parse(text);
  } catch (error) {
    throw new SettingsError(`${path}: not JSON: ${(error as Error).message.replace("JSON5: ", "")}.`);
  }
}

/** Reads the vision endpoint from the vendor's robot_info.json, in its nested or its flat shape. */
export function readRobotInfo(path: string, warn: (message: string) => void): Entry[] {
  const info = parse(path);
  const section = lookUp(info, "vision_llm");
  if (!isObject(info) || (section !== undefined && !isObject(section))) {
    throw new SettingsError(`${path}: expected one object, such as {"vision_LLM": {"base_url": "…", "model": "…"}}.`);
  }
  const entries = KEYS.flatMap((key) => {
    const nested = lookUp(section, key);
    const flat = lookUp(info, `vision_${key}`);
    if (nested !== undefined && flat !== undefined && nested !== flat) {
      throw new SettingsError(`${path}: vision_LLM.${key} and Vision_${key.toUpperCase()} differ. Remove one.`);
    }
    const value = nested ?? flat;
    return value === undefined ? [] : [{ name: `vision.${key}`, value, source: path }];
  });
  if (!entries.some(({ name }) => name === "vision.base_url")) {
    warn(`${path} names no endpoint: neither vision_LLM.base_url nor Vision_BASE_URL is filled in.`);
  }
  return entries;
}
