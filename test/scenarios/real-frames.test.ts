import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "@robot-control/tools";
import { expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder } from "../support/cli.ts";
import { describeWithData, SHARED_DATA } from "../support/needs.ts";
import { startSimSuite } from "../support/sim-suite.ts";

async function suiteWith(options: Parameters<typeof startSimSuite>[1]) {
  const suite = await startSimSuite({}, options);
  onTestFinished(suite.close);
  return suite;
}

describeWithData("on a real frame", () => {
  test("the spot right of the yellow block is on the table, between the block and the cup", async () => {
    const frames = join(SHARED_DATA, "rgbd/uoc-4");
    const { call } = await suiteWith({ frames });
    const { target_point, pixel } = await call("GetPlacePoint", {
      query: "place to the right of the yellow block on the table",
    });
    const { table_z_m, model_labelled } = JSON.parse(readFileSync(join(frames, "frame.json"), "utf8"));
    expect(Math.abs(target_point.z - table_z_m)).toBeLessThan(0.01);
    expect(pixel.x).toBeGreaterThan(model_labelled[0].approx_box[2]);
    expect(pixel.x).toBeLessThan(model_labelled[1].approx_box[0]);
  });

  test("between two things that vision cannot name, two picks give a spot", async () => {
    const { call } = await suiteWith({ frames: join(SHARED_DATA, "rgbd/uoc-2") });
    const ask = (picks = {}) => call("GetPlacePoint", { query: "between the drill and the spam", ...picks });
    const idAt = ({ candidates }: Result<"GetPlacePoint">, x: number, y: number) =>
      candidates!.find(({ bbox }) => bbox.x1 < x && x < bbox.x2 && bbox.y1 < y && y < bbox.y2)!.object_id;
    const anchor_id = idAt(await ask(), 400, 120);
    const half = await ask({ anchor_id });
    expect(half.reason).toContain("second_anchor_id");
    const { pixel } = await ask({ anchor_id, second_anchor_id: idAt(half, 160, 260) });
    // The gap between the spam and the green bowl is the only room on that line.
    expect(Math.hypot(pixel.x - 225, pixel.y - 240)).toBeLessThan(15);
  });

  test("a photo gives no place point, and says that it needs depth", async () => {
    const { call } = await suiteWith({ frames: join(SHARED_DATA, "photos/000000000030.jpg") });
    expect(await call("GetPlacePoint", { query: "left of the vase" })).toMatchObject({
      code: "no_depth",
      reason: expect.stringContaining("needs depth"),
    });
  });
});

test("a frame that `save-frame` wrote gives the same point under --frames", async () => {
  const live = await suiteWith({ sim: true });
  const folder = join(scratchFolder(), "kitchen");
  expect(await runCli(["save-frame", folder, "--url", live.url])).toMatchObject({ status: 0 });
  const query = "left of the yellow block";
  const [seen, replayed] = [live, await suiteWith({ frames: folder })].map(({ call }) =>
    call("GetPlacePoint", { query }),
  );
  const { x, y, z } = (await seen).target_point;
  expect((await replayed).target_point).toEqual({ x: expect.closeTo(x, 2), y: expect.closeTo(y, 2), z });
  expect(await runCli(["save-frame", folder, "--url", live.url])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not empty"),
  });
});
