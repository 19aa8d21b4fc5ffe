import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { settingsWith, silentLogger } from "@robot-control/config";
import { evaluate, isDetrCached, type Trial } from "@robot-control/vision";
import { beforeAll, expect, it } from "vitest";
import { expectWithin, vision } from "../../services/vision/src/testing/harness.ts";
import { render } from "../../services/vision/src/testing/rendered.ts";
import { describeNeeding, describeWithData, SHARED_DATA } from "../support/needs.ts";

const DETR = "facebook/detr-resnet-50";
const SLOW_MS = 300_000;
const absentFile = fileURLToPath(new URL("../bench/vision-absent.json", import.meta.url));

const describeWithDetector = describeNeeding(
  isDetrCached(),
  "This needs the detector's weights. Run npm run demo once.",
);
const describeWithBoth = existsSync(SHARED_DATA) ? describeWithDetector : describeWithData;

const trialsOf = async (folder: string): Promise<Trial[]> =>
  (await evaluate({ settings: settingsWith(), log: silentLogger, folders: [`${SHARED_DATA}/${folder}`], absentFile }))
    .trials;
const share = (trials: Trial[], test: (trial: Trial) => boolean): number => trials.filter(test).length / trials.length;

describeWithDetector("the real detector, in the simulator's room", () => {
  it("is waited for, leaves the event loop free, and does not get in the way of shape", async () => {
    const { frame, boxOf } = await render();
    const { locate, client } = await vision({ detector: DETR });
    const first = await locate(frame, "yellow block on the table");
    expectWithin(first.match?.box, boxOf("yellow block"), 6);
    expect(first.note).toBe("");

    // With no depth, the inference is all the work there is. Were it on this thread, no call could end during it.
    let isDone = false;
    const photo = locate({ ...frame, depth: undefined }, "ball").finally(() => (isDone = true));
    let callsMeanwhile = 0;
    for (; !isDone; callsMeanwhile++) await client.getStatus({}, { timeoutMs: 50_000 });
    await photo;
    expect(callsMeanwhile).toBeGreaterThan(15);
  });

  it("lets the process exit cleanly in the middle of its work", async () => {
    const script = `
      import { readFileSync } from "node:fs";
      import { silentLogger as log } from "@robot-control/config";
      import { openDetr } from "./services/vision/dist/detector/detr.js";
      import { detrCacheFolder } from "./services/vision/dist/detector/weights.js";
      const model = await openDetr(detrCacheFolder(), { device: "cpu", log });
      model.detect({ width: 640, height: 480, jpeg: readFileSync(0) });
      setTimeout(() => process.exit(7), 150);`;
    const { status } = spawnSync(process.execPath, ["--input-type=module", "--eval", script], {
      input: (await render()).frame.jpeg,
    });
    expect(status).toBe(7);
  });
});

describeWithBoth("Local, on real RGB-D frames", () => {
  let present: Trial[];
  let absent: Trial[];
  beforeAll(async () => {
    const trials = await trialsOf("rgbd");
    [present, absent] = [trials.filter((it) => it.present), trials.filter((it) => !it.present)];
  }, SLOW_MS);

  it("seldom gives a wrong box, mostly the right one, and nearly always offers it", () => {
    expect(share(present, ({ outcome }) => outcome === "wrong")).toBeLessThanOrEqual(0.08);
    expect(share(present, ({ outcome }) => outcome === "right")).toBeGreaterThanOrEqual(0.65);
    expect(share(present, ({ offered }) => offered)).toBeGreaterThanOrEqual(0.9);
  });

  it("seldom finds what is not there", () => {
    expect(absent.length).toBeGreaterThanOrEqual(100);
    expect(share(absent, ({ outcome }) => outcome === "wrong")).toBeLessThanOrEqual(0.1);
  });

  it.each(["yellow block on the table", "purple cup"])("finds the %s in uoc-4", (phrase) => {
    expect(present.find((it) => it.frame === "uoc-4" && it.phrase === phrase)?.outcome).toBe("right");
  });
});

describeWithBoth("Local, on photos", () => {
  it("finds most classes by name", { timeout: SLOW_MS }, async () => {
    expect(share(await trialsOf("photos"), ({ outcome }) => outcome === "right")).toBeGreaterThanOrEqual(0.8);
  });
});
