import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describedBy } from "./description.ts";

describe("a description", () => {
  it.each<[string, object]>([
    [
      "yellow block on the table",
      { name: "block", colours: [{ name: "yellow" }], on: { surface: "raised" }, unknown: [] },
    ],
    ["  Where is the YELLOW  Block? ", { name: "block", colours: [{ name: "yellow" }], unknown: [] }],
    ["can you find a can", { name: "can", noun: { shape: "cylinder" }, unknown: [] }],
    ["yellow_block", { name: "block", colours: [{ name: "yellow" }] }],
    ["dark blue mugs", { name: "mugs", noun: { classes: ["cup"] }, colours: [{ name: "blue", shade: "dark" }] }],
    ["red and white box", { colours: [{ name: "red" }, { name: "white" }], unknown: [] }],
    ["the block that is red", { name: "block", colours: [{ name: "red" }] }],
    [
      "blue jar with a red lid",
      { name: "jar", colours: [{ name: "blue" }], partColours: [{ name: "red" }], looks: "blue jar with a red lid" },
    ],
    ["can of green beans", { name: "can", colours: [], unknown: ["green", "beans"] }],
    ["the orange", { name: "orange", noun: { classes: ["orange"] }, colours: [] }],
    ["orange ball", { name: "ball", colours: [{ name: "orange" }] }],
    ["a pair of scissors", { name: "scissors", unknown: [] }],
    ["teddy bear", { noun: { classes: ["teddy bear"] } }],
    ["left-most bottle", { name: "bottle", orders: ["left"], extreme: true, unknown: [] }],
    ["the cup on the far right", { name: "cup", orders: ["right"], relations: [] }],
    ["second block from the left", { name: "block", orders: ["left"], skip: 1 }],
    ["the cup closest to me", { name: "cup", orders: ["near"], relations: [] }],
    ["box in front", { name: "box", orders: ["near"], relations: [] }],
    ["cup in front of me", { name: "cup", orders: [], relations: [], unknown: [] }],
    ["box on top", { name: "box", orders: ["high"], relations: [] }],
    ["the mug behind the bowl", { name: "mug", relations: [{ name: "behind", anchors: [{ name: "bowl" }] }] }],
    ["cup closest to the red ball", { relations: [{ name: "beside", anchors: [{ name: "ball" }] }] }],
    ["cup on the left of the box", { orders: [], relations: [{ name: "left", anchors: [{ name: "box" }] }] }],
    [
      "ball between the red and the blue block",
      { relations: [{ name: "between", anchors: [{ name: "block" }, { name: "block" }] }] },
    ],
    ["cup left of the box and behind the ball", { relations: [{ name: "left" }, { name: "behind" }] }],
    [
      "cup left of the box behind the ball",
      { relations: [{ name: "left", anchors: [{ relations: [{ name: "behind" }] }] }] },
    ],
    ["the small white water bottle", { looks: "white water bottle", kind: "water bottle", orders: ["small"] }],
    ["the lid of the red pot", { name: "lid", relations: [{ name: "part", anchors: [{ looks: "red pot" }] }] }],
    ["the kettle's spout", { name: "spout", relations: [{ name: "part", anchors: [{ name: "kettle" }] }] }],
    ["Rubik's cube", { kind: "rubiks cube", relations: [] }],
    ["the shoes", { plural: true }],
    ["scissors", { plural: false }],
    ["床上的深红色抱枕", { kind: "抱枕", colours: [{ name: "red", shade: "dark" }], relations: [{ name: "on" }] }],
    ["不是红色的杯子", { tangled: true }],
    ["the block that is not red", { tangled: true }],
    ["the red block and the blue ball", { tangled: true }],
  ])("reads %j", (phrase, expected) => {
    expect(describedBy(phrase)).toMatchObject(expected);
  });

  it.each(["red teapot", "黄色鸭子", "bottle opener", "watering can", "box cutter", "red", "???"])(
    "knows no check for %j",
    (phrase) => {
      expect(describedBy(phrase).noun).toEqual({});
    },
  );

  it("takes a detector's own class whole", () => {
    expect(describedBy("the red widget", ["red widget"])).toMatchObject({
      noun: { classes: ["red widget"] },
      colours: [],
    });
  });

  it("reads any text, and loses no word that it does not know", () => {
    const word = fc.constantFrom(
      ..."the red block left of on in between and with can table top near 杯子 , second".split(" "),
    );
    fc.assert(
      fc.property(
        fc.oneof(
          fc.string({ unit: "binary" }),
          fc.array(word, { maxLength: 80 }).map((it) => it.join(" ")),
        ),
        (text) => {
          expect(JSON.stringify(describedBy(`zork ${text}`))).toContain("zork");
        },
      ),
      { numRuns: 400 },
    );
  });
});
