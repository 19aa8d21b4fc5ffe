import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";

const DEPLOY = join(import.meta.dirname, "../../deploy");

/** Says that the services in RUNNING run, and otherwise prints where and how it was called. */
const DOCKER = `#!/bin/sh
if [ "$2" = ps ]; then echo "$RUNNING" | grep -ow -- "$6"; else basename "$PWD"; printf '%s|' "$@"; fi`;

test.each([
  ["mcp motion watchdog", "exec|-T|mcp|robot_control"],
  ["motion watchdog", "exec|-T|motion|robot_control"],
  ["", "run|--rm|--no-deps|-T|mcp"],
])("with [%s] running, the host's command uses %s", (running, expected) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "docker"), DOCKER, { mode: 0o755 });
  symlinkSync(join(DEPLOY, "robot_control"), join(folder, "robot_control"));
  const env = { PATH: `${folder}:${process.env.PATH}`, RUNNING: running };
  const called = execFileSync("robot_control", ["call-tool", "a b"], { env, cwd: folder, encoding: "utf8" });
  expect(called).toBe(`deploy\ncompose|${expected}|call-tool|a b|`);
});
