import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { settingKeys } from "./keys.ts";
import { settingsPage } from "./settings-page.ts";

test("docs/settings.md is current; `npm run docs` brings it up to date", async () => {
  const path = fileURLToPath(new URL("../../../docs/settings.md", import.meta.url));
  await expect(settingsPage(readFileSync(path, "utf8"))).toMatchFileSnapshot(path);
});

test("every setting is described, and has a variable of its own", () => {
  expect(settingKeys.filter(({ shape }) => !shape.description).map(({ name }) => name)).toEqual([]);
  expect(new Set(settingKeys.map(({ variable }) => variable)).size).toBe(settingKeys.length);
});
