import { writeFileSync } from "node:fs";
import { readText } from "@robot-control/config";
import { parseDocument } from "yaml";
import type { Finding } from "./finding.ts";

/** Writes a new file: the settings file in use, if there is one, with each cure that is a setting. */
export function writeSettings(path: string, findings: readonly Finding[], inUse: string | undefined): void {
  const document = parseDocument(inUse ? readText(inUse, "the settings file") : "", { schema: "failsafe" });
  for (const [section, values] of findings.flatMap(({ settings = {} }) => Object.entries(settings))) {
    if (!document.get(section)) document.set(section, document.createNode({}));
    for (const [key, value] of Object.entries(values)) document.setIn([section, key], String(value));
  }
  // It may hold a key, copied from the file in use.
  writeFileSync(path, document.contents ? String(document) : "# The defaults fit this robot.\n", {
    flag: "wx",
    mode: inUse ? 0o600 : 0o644,
  });
}
