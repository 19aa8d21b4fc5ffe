import { FailureCode } from "@robot-control/contracts/common";
import { describe, expect, test } from "vitest";
import { box, greyFrame, scriptedRobot } from "../testing/scripted-robot.ts";

const maskOf = (byte: number) => ({ columns: 4, rows: 2, bits: Uint8Array.of(byte) });
const byteOf = (mask?: { bits: Uint8Array }) => mask?.bits[0];

const unsure = {
  failure: { code: FailureCode.UNSURE, reason: "Pick one." },
  candidates: [
    { box: box(100) },
    { box: box(200), mask: maskOf(2), description: "mug" },
    { box: box(300), mask: maskOf(3) },
  ],
};

async function withCandidates() {
  const robot = await scriptedRobot();
  robot.vision.locate.mockResolvedValue(unsure);
  const { candidates } = await robot.call("GetBbox", { query: "widget" });
  const ids: string[] = candidates.map(({ object_id }: { object_id: string }) => object_id);
  const place = (args: object) => robot.call("GetPlacePoint", { query: "between them", ...args });
  return { ...robot, candidates, ids, place, asked: () => robot.vision.interpretPlacement.mock.lastCall![0] };
}

describe("object_id", () => {
  test("candidates are measured with their own masks, and have bearings", async () => {
    const { pose, candidates } = await withCandidates();
    expect(pose.resolveObjects.mock.lastCall![0].masks.map(byteOf)).toEqual([undefined, 2, 3]);
    expect(candidates[1]).toMatchObject({ position: { x: 0.4, y: 0.2 }, bearing_deg: 26.54 });
  });

  test.each(["GetBbox", "GetTargetDist"])("%s measures a candidate again, with its mask and no model", async (tool) => {
    const { call, ids, pose, vision } = await withCandidates();
    pose.resolveObjects.mockResolvedValue({ objects: [{ position: { x: -1, y: -1 }, distanceM: Math.SQRT2 }] });
    expect(await call(tool, { object_id: ids[1], query: "widget" })).toMatchObject({
      reason: expect.stringContaining("Found: mug, 1.414 m away."),
      object_id: ids[1],
      bbox: box(200),
      bearing_deg: -135,
    });
    expect(pose.resolveObjects.mock.lastCall![0].masks.map(byteOf)).toEqual([2]);
    expect(vision.locate).toHaveBeenCalledTimes(1);
  });

  test("a bad id is refused under the name that it was given", async () => {
    const { call, place, ids } = await withCandidates();
    expect((await call("GetBbox", { object_id: 2 })).reason).toMatch(/^object_id must be/);
    expect(await place({ anchor_id: ids[0], second_anchor_id: "obj-00-1" })).toMatchObject({
      code: "stale_frame",
      reason: expect.stringContaining("That second_anchor_id has expired"),
    });
  });
});

describe("anchors", () => {
  test("two ids go to vision with their masks, and its masks go on to the pose resolver", async () => {
    const { place, ids, asked, vision, pose } = await withCandidates();
    vision.interpretPlacement.mockImplementation(({ anchor, secondAnchor, anchorMask, secondAnchorMask }) => ({
      placement: { anchors: [anchor!, secondAnchor!], anchorMasks: [anchorMask!, secondAnchorMask!] },
    }));
    await place({ anchor_id: ids[2], second_anchor_id: ids[1] });
    expect(asked()).toMatchObject({ anchor: box(300), secondAnchor: box(200) });
    expect(pose.findPlace.mock.lastCall![0].placement!.anchorMasks.map(byteOf)).toEqual([3, 2]);
  });

  test("unsure says which argument takes the next pick", async () => {
    const { place, ids, vision } = await withCandidates();
    vision.interpretPlacement.mockResolvedValue(unsure);
    expect((await place({})).reason).toContain("Give its object_id as anchor_id");
    expect((await place({ anchor_id: ids[0] })).reason).toMatch(/Keep anchor_id.* as second_anchor_id/);
  });

  test("a box takes the place that the ids leave, and there is no third", async () => {
    const { place, ids, asked } = await withCandidates();
    const anchor_box = { x1: 9.6, y1: 200, x2: 70.2, y2: 260 };
    await place({ anchor_id: ids[0], anchor_box });
    expect(asked()).toMatchObject({ anchor: box(100), secondAnchor: box(10) });
    await place({ second_anchor_id: ids[0], anchor_box });
    expect(asked()).toMatchObject({ anchor: box(10), secondAnchor: box(100) });
    expect((await place({ anchor_id: ids[0], second_anchor_id: ids[1], anchor_box })).reason).toContain("at most two");
  });

  test("a box is read in the latest picture, and must lie within it", async () => {
    const { place, asked, camera } = await withCandidates();
    camera.capture.mockResolvedValue({ frame: await greyFrame(10) });
    await place({ anchor_box: box(10) });
    expect(Buffer.compare(asked().frame!.jpeg, (await greyFrame()).jpeg)).toBe(0);
    expect(await place({ anchor_box: box(600) })).toMatchObject({
      code: "out_of_range",
      reason: expect.stringContaining("outside the 640×480 picture"),
    });
  });

  test("with no picture yet, a box is read in a fresh one", async () => {
    const { call, vision } = await scriptedRobot();
    await call("GetPlacePoint", { query: "left of it", anchor_box: box(10) });
    expect(vision.interpretPlacement.mock.lastCall![0].anchor).toMatchObject(box(10));
  });
});
