import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { SettingsError } from "../settings-error.ts";

const MAX_BYTES = 256 * 1024;

export function readText(path: string, what: string): string {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1024} KB`);
    return legacyHookDecode(readFileSync(path));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new SettingsError(`Cannot read ${what} ${path}: ${code === "ENOENT" ? "there is no such file" : message}.`);
  }
}
