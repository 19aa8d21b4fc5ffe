import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "@robot-control/config";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { describeNeeding } from "../support/needs.ts";
import { PEERS } from "../support/peers.ts";

const DEPLOY = join(import.meta.dirname, "../../deploy");
const EXAMPLE = readFileSync(join(DEPLOY, ".env.example"), "utf8");

const describeWithCompose = describeNeeding(
  existsSync(PEERS.compose),
  "This needs docker-compose. Put micromamba on the PATH, and run scripts/install-peers.",
  { requiredInCi: false },
);

describeWithCompose("each compose file", () => {
  test.each(["compose.yaml", "compose.sim.yaml", "compose.gpu-box.yaml"])(
    "%s gives valid settings, with the example as it is and with every line of it turned on",
    (file) => {
      const folder = scratchFolder();
      cpSync(join(DEPLOY, file), join(folder, file));
      for (const text of [EXAMPLE, EXAMPLE.replace(/^#(?=\w+=)/gm, "")]) {
        writeFileSync(join(folder, ".env"), text);
        const json = execFileSync(PEERS.compose, ["-f", file, "config", "--format", "json"], { cwd: folder });
        const services = Object.values<{ environment?: Record<string, string> }>(JSON.parse(`${json}`).services);
        const environments = services.flatMap(({ environment }) => environment ?? []);
        expect(environments.length).toBeGreaterThan(0);
        for (const env of environments) expect(loadSettings({ env }).warnings).toEqual([]);
      }
    },
  );
});
