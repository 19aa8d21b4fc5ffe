import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkedShares } from "./conventions.ts";
import { ModelError } from "./model-error.ts";
import { readMarks } from "./reply.ts";

const coordinate = fc.oneof(
  fc.integer({ min: -50, max: 2000 }),
  fc.nat(1000).map((value) => value / 1000),
);
const box = fc.array(coordinate, { minLength: 4, maxLength: 4 });
const prose = fc.stringMatching(/^[A-Za-z0-9 ,.!:\n]{0,60}$/);
const key = fc.constantFrom("bbox_2d", "box_2d", "bbox", "bounding_box");

const written = (numbers: number[]) =>
  fc.oneof(
    fc
      .tuple(key, fc.string(), fc.nat(4))
      .map(([name, label, indent]) =>
        JSON.stringify([{ label: label.replaceAll(/[{}`]/g, ""), [name]: numbers }], null, indent),
      ),
    key.map((name) => JSON.stringify({ detections: [{ [name]: numbers.map(String) }] })),
    key.map((name) => `{'${name}': [${numbers}],}`),
    fc.constant(JSON.stringify({ y2: numbers[3], x1: numbers[0], y1: numbers[1], x2: numbers[2] })),
    fc.constant(`<bbox>${numbers.join(" ")}</bbox>`),
    fc.constant(`<|begin_of_box|>${numbers}<|end_of_box|>`),
    fc.constant(`(${numbers.slice(0, 2)}),(${numbers.slice(2)})`),
  );

describe("the reply parser", () => {
  it("finds the numbers, whatever is around them and whatever was thought first", () => {
    const reply = box.chain((numbers) =>
      fc.record({
        numbers: fc.constant(numbers),
        answer: written(numbers),
        thought: fc.option(box.chain(written)),
        opens: fc.boolean(),
        fenced: fc.boolean(),
        before: prose,
        after: prose,
      }),
    );
    fc.assert(
      fc.property(reply, ({ numbers, answer, thought, opens, fenced, before, after }) => {
        const thinking = thought ? `${opens ? "<think>" : ""}${thought}</think>` : "";
        const marks = readMarks(
          `${thinking}${before} ${fenced ? `\`\`\`json\n${answer}\n\`\`\`` : answer} ${after}`,
          "box",
        );
        expect(marks.map((mark) => mark.numbers)).toEqual([numbers]);
      }),
      { numRuns: 500 },
    );
  });

  it("gives marks of the right length or a ModelError, for any text", () => {
    const noise = fc.array(
      fc.constantFrom(..."[]{}()<>,:\"' -.e".split(""), "12", "0.5", "```", "</think>", "x1", "label"),
      { maxLength: 60 },
    );
    fc.assert(
      fc.property(
        fc.oneof(
          fc.string({ unit: "binary" }),
          fc.json(),
          noise.map((parts) => parts.join("")),
        ),
        (text) => {
          try {
            for (const { numbers } of readMarks(text, "box"))
              expect(numbers.filter((value) => !Number.isNaN(value))).toHaveLength(4);
          } catch (error) {
            if (!(error instanceof ModelError)) throw error;
          }
        },
      ),
      { numRuns: 1000 },
    );
  });

  it("never turns numbers that are out of range into a box", () => {
    fc.assert(
      fc.property(box, fc.constantFrom("xy_1000", "yx_1000", "xy_999", "xy_unit", "pixels"), (numbers, name) => {
        const limits = name === "pixels" ? [1120, 840] : name === "xy_unit" ? [1, 1] : [1000, 1000];
        fc.pre(numbers.some((value, at) => value < 0 || value > limits[at % 2]!));
        expect(() => checkedShares({ numbers }, name, { width: 1120, height: 840 })).toThrow(ModelError);
      }),
    );
  });

  it.each([
    ['[{"point_2d": [10, 20], "label": "spot 1"}]', [10, 20]],
    ["<point>10 20</point>", [10, 20]],
    ['{"y": 20, "x": 10}', [10, 20]],
  ])("reads the point in %s", (reply, numbers) => {
    expect(readMarks(reply, "point")).toMatchObject([{ numbers }]);
  });

  it("prefers the JSON to numbers in the prose, and a final empty list to an earlier guess", () => {
    expect(readMarks('The image spans [0, 0, 1000, 1000]. {"bbox_2d": [1, 2, 3, 4]}', "box")).toMatchObject([
      { numbers: [1, 2, 3, 4] },
    ]);
    expect(readMarks("The thing at [1, 2, 3, 4] is a bowl.\n```json\n[]\n```", "box")).toEqual([]);
  });

  it("refuses a list of three or five numbers, and an overlong reply", () => {
    for (const reply of ["[1, 2, 3]", "[1, 2, 3, 4, 5]", "[".repeat(30_000)])
      expect(() => readMarks(reply, "box")).toThrow(ModelError);
  });
});
