import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readPlacePhrase } from "./place-phrase.ts";

describe("a place phrase", () => {
  it.each<[string, string, string[], number?]>([
    ["place to the right of the yellow block on the table", "right", ["the yellow block on the table"]],
    ["On the Left-Hand side of the Cup.", "left", ["the Cup"]],
    ["put the red block on the table in front of the bowl", "front", ["the bowl"]],
    ["in an empty spot right behind the can", "behind", ["the can"]],
    ["right next to the leftmost mug", "beside", ["the leftmost mug"]],
    ["on the table near the cup", "beside", ["the cup"]],
    ["between the cup and the bowl", "between", ["the cup", "the bowl"]],
    ["between the red and the blue block", "between", ["the red block", "the blue block"]],
    ["between the two cups", "between", ["the cups"]],
    ["on top of the box", "on", ["the box"]],
    ["on the book", "on", ["the book"]],
    ["in the bowl", "inside", ["the bowl"]],
    ["inside the bowl on the left", "inside", ["the bowl on the left"]],
    ["to the cup's left", "left", ["the cup"]],
    ["right of 杯子", "right", ["杯子"]],
    ["放在黄色方块的右边", "right", ["黄色方块"]],
    ["10 cm left of the cup", "left", ["the cup"], 0.1],
    ["about 0,15m behind the cup", "behind", ["the cup"], 0.15],
    ["twenty-five centimetres to the right of the cup", "right", ["the cup"], 0.25],
    ["2 inches in front of the cup", "front", ["the cup"], 0.0508],
    ["left of the cup by 50 mm", "left", ["the cup"], 0.05],
    ["10 cm away from the cup", "beside", ["the cup"], 0.1],
    ["left of the 5 cm cube", "left", ["the 5 cm cube"]],
  ])("reads %j", (query, relation, anchors, distanceM) => {
    const expected = distanceM === undefined ? undefined : expect.closeTo(distanceM, 6);
    expect(readPlacePhrase(query)).toEqual({ relation, anchors, distanceM: expected });
  });

  it.each([
    ["any empty spot on the table", "raised"],
    ["an empty area of the desk", "raised"],
    ["on the floor", "floor"],
    ["on the table in front of the robot", "raised"],
    ["the table", "raised"],
    ["anywhere", undefined],
    ["桌子上", "raised"],
  ])("takes %j for a surface", (query, surface) => {
    expect(readPlacePhrase(query)).toEqual({ relation: "surface", surface, unchecked: [] });
  });

  it.each([
    "the far corner of the table",
    "in the middle of the table",
    "on the left side of the table",
    "under the table",
    "not left of the cup",
    "far from the cup",
    "left of the cup and behind the bowl",
    "to the front left of the cup",
    "-5 cm left of the cup",
    "where the sun shines",
    "in front of the robot",
    "to the right next to the cup",
    "to the left of",
    "yellow block",
  ])("does not force %j into a relation", (query) => {
    expect(readPlacePhrase(query)).toBeUndefined();
  });

  it.each([
    ["to the right", "right"],
    ["on its left", "left"],
    ["in front", "front"],
    ["behind it", "behind"],
    ["on top", "on"],
    ["inside", "inside"],
    ["next to the whatsit", "beside"],
  ])("needs no name in %j when the anchor is given", (query, relation) => {
    expect(readPlacePhrase(query, true)?.relation).toBe(relation);
  });

  it("keeps any anchor's words, and reads any text", () => {
    const name = fc.stringMatching(/^[а-яα-ω]{1,12}( [а-яα-ω]{1,12}){0,3}$/);
    fc.assert(
      fc.property(name, fc.integer({ min: 1, max: 99 }), (anchor, cm) => {
        expect(readPlacePhrase(`${cm} cm left of ${anchor}`)).toEqual({
          relation: "left",
          anchors: [anchor],
          distanceM: expect.closeTo(cm / 100),
        });
      }),
    );
    fc.assert(
      fc.property(
        fc.string({ unit: "binary" }),
        fc.boolean(),
        (text, hasAnchor) => void readPlacePhrase(text, hasAnchor),
      ),
    );
  });
});

it.each([
  ["方块右边二十厘米", 0.2],
  ["方块右边十五公分", 0.15],
  ["方塊的右邊三釐米", 0.03],
  ["方块右边半米", 0.5],
  ["方块右边一百二十毫米", undefined],
  ["方块右边十几厘米", undefined],
])("reads the length in %s, or refuses it", (query, distanceM) => {
  const expected = distanceM && { relation: "right", distanceM: expect.closeTo(distanceM) };
  if (expected) expect(readPlacePhrase(query)).toMatchObject(expected);
  else expect(readPlacePhrase(query)).toBeUndefined();
});
