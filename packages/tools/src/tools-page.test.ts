import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { toolNames, tools } from "./catalogue.ts";
import { DIRECTIONS, FAILURE_CODES } from "./results.ts";
import { toolsPage } from "./tools-page.ts";

test("docs/tools.md is current; `npm run docs` brings it up to date", async () => {
  const path = new URL("../../../docs/tools.md", import.meta.url).pathname;
  await expect(toolsPage(readFileSync(path, "utf8"))).toMatchFileSnapshot(path);
});

test("docs/tools.md names every tool, argument, field, direction and code", () => {
  const page = readFileSync(new URL("../../../docs/tools.md", import.meta.url), "utf8");
  const fields = Object.values(tools).flatMap(({ input, output }) => Object.keys({ ...input.shape, ...output.shape }));
  const names = [...toolNames, ...fields, ...DIRECTIONS, ...FAILURE_CODES];
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
