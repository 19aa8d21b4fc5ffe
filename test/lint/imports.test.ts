import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const ROOT = join(import.meta.dirname, "../..");
const [CIRCLE, RESTRICTED] = ["lint/suspicious/noImportCycles", "lint/style/noRestrictedImports"];

/** Runs `npm run lint` on a copy of its configuration, with these files as the only source. */
function lint(files: Record<string, string>): { status: number | null; output: string } {
  const cwd = mkdtempSync(join(tmpdir(), "lint-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const name of ["package.json", "biome.json", ".gitignore", "buf.yaml", "proto"])
    cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), `${text}\n`);
  }
  const env = { ...process.env, NO_COLOR: "1", PATH: join(ROOT, "node_modules/.bin") + delimiter + process.env.PATH };
  const { status, stdout, stderr } = spawnSync("npm", ["run", "lint"], { cwd, env, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

function expectRefused(rule: string, files: Record<string, string>): void {
  const { status, output } = lint(files);
  for (const path of Object.keys(files)) expect(output).toMatch(new RegExp(`${path}:\\d+:\\d+ ${rule}`));
  expect(status).toBe(1);
}

const importing = (source: string): string => `import "${source}";`;

test("the CLI may import any service, and tests and their helpers the simulator", () => {
  const { status, output } = lint({
    "packages/cli/src/a.ts": importing("@robot-control/motion"),
    "packages/cli/src/a.test.ts": importing("@robot-control/motion"),
    "services/motion/src/a.test.ts": importing("@robot-control/sim"),
    "services/motion/src/testing/a.ts": importing("@robot-control/sim"),
    "services/motion/src/a.ts": importing("@robot-control/ros"),
  });
  expect(status, output).toBe(0);
});

test.each([
  ["values", (other: string) => importing(other)],
  ["types", (other: string) => `import type { T as Other } from "${other}";\n\nexport type T = Other[];`],
  ["late imports", (other: string) => `export const load = () => import("${other}");`],
])("a circle of %s fails", (_, text) => {
  expectRefused(CIRCLE, { "packages/rpc/src/a.ts": text("./b.ts"), "packages/rpc/src/b.ts": text("./a.ts") });
});

test.each([
  ["services/mcp/src/a.ts", importing("@robot-control/motion")],
  ["services/mcp/src/a.ts", 'export type { T } from "@robot-control/motion";'],
  ["services/mcp/src/a.ts", 'await import("@robot-control/motion");'],
  ["services/mcp/src/a.ts", importing("../../motion/src/index.ts")],
  ["services/mcp/src/deep/a.ts", importing("../../../motion/dist/index.js")],
  ["services/mcp/src/a.test.ts", importing("@robot-control/motion")],
  ["services/mcp/src/testing/a.ts", importing("../../../motion/src/index.ts")],
  ["services/motion/src/a.ts", importing("@robot-control/sim")],
  ["packages/ros/src/a.ts", importing("../../../services/motion/src/index.ts")],
  ["services/motion/src/a.ts", importing("rclnodejs")],
])("%s fails with %s", (path, text) => expectRefused(RESTRICTED, { [path]: text }));

test.each(readdirSync(join(ROOT, "services")))("the rule covers services/%s", (folder) => {
  const { name } = JSON.parse(readFileSync(join(ROOT, "services", folder, "package.json"), "utf8"));
  expectRefused(RESTRICTED, {
    "packages/ros/src/a.ts": importing(name),
    [`services/${folder}/src/a.ts`]: importing("@robot-control/motion"),
    ...(folder !== "sim" && { "packages/ros/src/a.test.ts": importing(name) }),
  });
});
