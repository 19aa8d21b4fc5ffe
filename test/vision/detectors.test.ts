import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { FailureCode } from "@robot-control/contracts/common";
import { modelsFolder } from "@robot-control/vision";
import { expect, it, onTestFinished, vi } from "vitest";
import { fileServer } from "../../services/vision/src/testing/file-server.ts";
import { expectWithin, vision } from "../../services/vision/src/testing/harness.ts";
import { render } from "../../services/vision/src/testing/rendered.ts";
import { runCli, scratchFolder, startCli } from "../support/cli.ts";
import { DETR, describeWithDetectors, FULL, SMALL } from "./support.ts";

const { frame, boxOf } = await render();

describeWithDetectors("the real detectors, in the simulator's room", () => {
  it.each([FULL, SMALL, DETR])(
    "%s is waited for, finds the blocks, and leaves the event loop free",
    async (detector) => {
      const { locate, client } = await vision({ detector });
      for (const name of ["yellow block", "red block", "blue cylinder", "green ball"]) {
        const { match, note } = await locate(frame, `${name} on the table`);
        expectWithin(match?.box, boxOf(name), 6);
        expect(note).toBe("");
      }
      for (const name of ["blue block", "yellow duck"]) expect((await locate(frame, name)).match).toBeUndefined();

      // With no depth, the inference is all the work there is. Were it on this thread, no call could end during it.
      let isDone = false;
      const photo = locate({ ...frame, depth: undefined }, "ball").finally(() => (isDone = true));
      let callsMeanwhile = 0;
      for (; !isDone; callsMeanwhile++) await client.getStatus({}, { timeoutMs: 50_000 });
      await photo;
      expect(callsMeanwhile).toBeGreaterThan(15);
    },
  );

  it("reads Chinese with both models, and says so where it cannot", async () => {
    expectWithin(
      (await (await vision({ detector: FULL })).locate(frame, "黄色的积木")).match?.box,
      boxOf("yellow block"),
      6,
    );
    const { failure, candidates } = await (await vision({ detector: SMALL })).locate(frame, "黄色的鸭子");
    expect(failure).toMatchObject({ code: FailureCode.UNSURE, reason: expect.stringContaining('the word "鸭子"') });
    expectWithin(candidates[0]!.box, boxOf("yellow block"), 6);
  });

  it.each([
    [DETR, DETR],
    [SMALL, "google/owlvit-base-patch32"],
  ])("lets %s stand in while the download hangs", async (detector, model) => {
    const cache = scratchFolder();
    const link = join(cache, "robot-control/models", model);
    mkdirSync(join(link, ".."), { recursive: true });
    symlinkSync(join(modelsFolder(), model), link);
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("XDG_CACHE_HOME", cache).stubEnv("HF_ENDPOINT", (await fileServer(() => {})).url);
    const { match, note } = await (await vision({ detector: FULL })).locate(frame, "green ball");
    expectWithin(match?.box, boxOf("green ball"), 6);
    expect(note).toContain(`The detector ${detector} stood in, as the detector ${FULL} is`);
  });

  it("takes both things of a plural for between, and describes them by the words that it checked", async () => {
    const { client } = await vision({ detector: FULL });
    for (const query of ["between the two blocks", "两个方块之间"]) {
      const { placement, anchorDescriptions } = await client.interpretPlacement(
        { frame, query },
        { timeoutMs: 50_000 },
      );
      expect([placement?.anchors.length, anchorDescriptions[0]]).toEqual([2, expect.stringMatching(/blocks|方块/)]);
    }
  });

  it("keeps ONNX Runtime from recording this machine", async () => {
    const cache = scratchFolder();
    symlinkSync(join(modelsFolder(), ".."), join(cache, "robot-control"));
    const env = {
      XDG_CACHE_HOME: cache,
      ROBOT_CONTROL_VISION_DETECTOR: SMALL,
      ORT_DISABLE_TELEMETRY: undefined,
      CI: undefined,
    };
    const { address } = await startCli(["up", "--sim", "--port", "0"], env);
    expect((await runCli(["call-tool", "--url", address, "GetBbox", "--query", "green ball"])).status).toBe(0);
    expect(readdirSync(cache)).toEqual(["robot-control"]);
  });

  it("lets the process exit cleanly in the middle of its work", async () => {
    const script = `
      import { readFileSync } from "node:fs";
      import { silentLogger as log } from "@robot-control/config";
      import { openDownloaded } from "./services/vision/dist/detector/downloadable.js";
      const { proposer } = await openDownloaded("${SMALL}", { device: "cpu", log });
      proposer.look({ width: 640, height: 480, jpeg: readFileSync(0) }, proposer.nouns);
      setTimeout(() => process.exit(7), 150);`;
    const { status } = spawnSync(process.execPath, ["--input-type=module", "--eval", script], { input: frame.jpeg });
    expect(status).toBe(7);
  });
});
