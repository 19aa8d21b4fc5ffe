import { FailureCode, Relation, SurfaceKind } from "@robot-control/contracts/common";
import type { Box } from "@robot-control/geometry";
import { describe, expect, it } from "vitest";
import { endpoint } from "./testing/endpoint.ts";
import { CALL, expectWithin, vision } from "./testing/harness.ts";
import { render } from "./testing/rendered.ts";

const { frame, boxOf } = await render();
const GIVEN = { x1: 10, y1: 20, x2: 60, y2: 90 };

async function interpret(query: string, anchor?: Box, settings = {}) {
  return (await vision(settings)).client.interpretPlacement({ frame, query, anchor }, CALL);
}

describe("InterpretPlacement", () => {
  it("gives the relation, the distance and the anchor's box", async () => {
    const { placement, uncheckedWords } = await interpret("10 cm to the right of the yellow block on the wooden table");
    expect(placement).toMatchObject({ relation: Relation.RIGHT_OF, distanceM: 0.1, anchors: { length: 1 } });
    expectWithin(placement!.anchors[0], boxOf("yellow block"), 6);
    expect(uncheckedWords).toEqual(["wooden"]);
  });

  it("finds two different things for between", async () => {
    for (const query of ["between the yellow and the red block", "between the two blocks"]) {
      const anchors = (await interpret(query)).placement!.anchors.sort((a, b) => a.x1 - b.x1);
      expectWithin(anchors[0], boxOf("yellow block"), 6);
      expectWithin(anchors[1], boxOf("red block"), 6);
    }
    expect((await interpret("between the balls")).failure?.reason).toContain("only one fits");
  });

  it("passes on doubt about the anchor, and then takes the caller's pick for any word", async () => {
    expect(await interpret("left of the Tasse")).toMatchObject({
      failure: { code: FailureCode.UNSURE },
      candidates: { length: 4 },
    });
    expect((await interpret("left of the Tasse", GIVEN)).placement).toMatchObject({
      relation: Relation.LEFT_OF,
      anchors: [GIVEN],
    });
    expect((await interpret("between the ball and the Tasse", GIVEN)).placement?.anchors[1]).toMatchObject(GIVEN);
    expect((await interpret("behind the blue block")).failure?.code).toBe(FailureCode.NOT_FOUND);
  });

  it("takes two picks for between, and never offers the first pick again", async () => {
    const { client } = await vision();
    const ask = (more: object, query = "between the Tasse and the Teller") =>
      client.interpretPlacement({ frame, query, ...more }, CALL);
    const [first] = (await ask({})).candidates;
    const picked = { anchor: first!.box, anchorMask: first!.mask };
    const { candidates } = await ask(picked);
    expect(candidates.map(({ box }) => box)).not.toContainEqual(first!.box);
    const second = { secondAnchor: candidates[0]!.box, secondAnchorMask: candidates[0]!.mask };
    expect((await ask({ ...picked, ...second })).placement).toMatchObject({
      relation: Relation.BETWEEN,
      anchors: [first!.box, candidates[0]!.box],
      anchorMasks: [first!.mask, candidates[0]!.mask],
    });
    expect((await ask({ ...picked, ...second }, "left of it")).failure?.reason).toContain('only for "between"');
    expect((await ask({ ...picked, secondAnchor: first!.box })).failure?.reason).toContain("the same thing");
  });

  it("looks for the first thing alone when the second is picked, and gives a mask to each that has one", async () => {
    const query = "between the yellow block and the red block";
    const { placement } = await (await vision()).client.interpretPlacement({ frame, query, secondAnchor: GIVEN }, CALL);
    expectWithin(placement!.anchors[0], boxOf("yellow block"), 6);
    expect(placement!.anchors[1]).toMatchObject(GIVEN);
    expect(placement!.anchorMasks.map(({ bits }) => bits.some(Boolean))).toEqual([true, false]);
  });

  it("names a surface", async () => {
    const { placement } = await interpret("any empty spot on the floor");
    expect(placement).toMatchObject({ relation: Relation.ON_SURFACE, surface: SurfaceKind.FLOOR, anchors: [] });
  });

  it("lists the known relations for another phrase, or asks the hosted model for a point", async () => {
    const { failure } = await interpret("the far corner of the table");
    expect(failure).toMatchObject({
      code: FailureCode.OUT_OF_RANGE,
      reason: expect.stringContaining("left of, right of"),
    });
    const { base_url } = await endpoint(() => '[{"point": [250, 750]}]');
    const { placement } = await interpret("the far corner of the table", undefined, {
      base_url,
      model: "gemini-2.5-pro",
    });
    expect(placement).toMatchObject({ relation: Relation.AT_PIXEL, pixel: { x: 480, y: 120 } });
  });

  it("asks the hosted model for the anchor alone, in the user's words", async () => {
    const { base_url, requests } = await endpoint(() => "[0, 0, 500, 500]");
    const { placement } = await interpret("behind the Blue Tasse", undefined, { base_url, model: "qwen3-vl" });
    expect(placement).toMatchObject({ relation: Relation.BEHIND, anchors: [{ x2: 320, y2: 240 }] });
    expect(requests[0]!.prompt).toContain('"the Blue Tasse"');
  });

  it("refuses an anchor that is outside the frame, or whose mask is cut short", async () => {
    const request = { frame, query: "left of it", anchor: GIVEN, anchorMask: { columns: 8, rows: 8 } };
    await expect((await vision()).client.interpretPlacement(request, CALL)).rejects.toThrow("8×8 cells need 8");
    await expect(interpret("left of it", { ...GIVEN, x2: 900 })).rejects.toThrow("no box within the 640×480 frame");
  });
});
