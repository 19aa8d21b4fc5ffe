// The two promises, against what each release was recorded to offer and to store.
import { cpSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { runCli, scratchFolder, startCli } from "../support/cli.ts";
import { freePort } from "../support/free-port.ts";
import { type Facts, interfaceOf } from "./interface.ts";

const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^[0-9a-f]{7}$/.test(name));

let present: Facts;
beforeAll(async () => {
  present = await interfaceOf(join(import.meta.dirname, "../.."));
}, 180_000);

describe.each(RELEASES)("the release %s", (release) => {
  const stored = (name: string) => join(import.meta.dirname, release, name);
  const released = readFileSync(stored("interface.txt"), "utf8").trim().split("\n");
  const isNeed = (fact: string) => fact.endsWith(" is needed");

  it("has lost no tool, argument, result field, flag, setting or route", () => {
    expect(released.length).toBeGreaterThan(500);
    expect(released.filter((fact) => !isNeed(fact) && !present.includes(fact))).toEqual([]);
  });

  it("needs no argument that it did not need", () => {
    const isOfReleasedInput = (fact: string) => released.includes(`${fact.slice(0, fact.lastIndexOf("."))}: object`);
    expect(present.filter((fact) => isNeed(fact) && isOfReleasedInput(fact) && !released.includes(fact))).toEqual([]);
  });

  it("opens its settings, its latch and its saved model", async () => {
    const [state, port] = [scratchFolder(), String(await freePort())];
    cpSync(stored("state"), state, { recursive: true });
    renameSync(join(state, "port-8000"), join(state, `port-${port}`));
    const args = ["up", "--sim", "--port", port, "--config", stored("settings.yaml")];
    const { address } = await startCli(args, { ROBOT_CONTROL_STATE_DIR: state });
    expect(JSON.parse((await runCli(["call-tool", "--url", address, "GetStatus"])).stdout)).toMatchObject({
      estop: true,
      limits: { speed_m_s: 0.15 },
      sensors: { scan: { topic: "/scan_raw", state: "ok" } },
      vision: { mode: "Hybrid", model: "qwen3-vl:8b" },
    });
  });

  it("replays its frame folder, with depth and the camera's mount", async () => {
    const { address } = await startCli(["up", "--frames", stored("frame"), "--port", "0"]);
    const { stdout } = await runCli(["call-tool", "--url", address, "GetBbox", "--query", "table"]);
    expect(JSON.parse(stdout)).toMatchObject({ width: 160, position: { z: expect.closeTo(0.14, 1) } });
  });
});
