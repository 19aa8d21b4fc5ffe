import fc from "fast-check";
import { expect, test } from "vitest";
import { toolArguments } from "./tool-arguments.ts";

test.each([
  ["--query yellow block on the table", { query: "yellow block on the table" }],
  ["--query=left of it --object-radius-m 0.03", { query: "left of it", object_radius_m: "0.03" }],
  ["--angle -90", { angle: "-90" }],
  ["--text a -- b -c", { text: "a -- b -c" }],
])("%s", (line, expected) => {
  expect(toolArguments(line.split(" "))).toEqual(expected);
});

test.each([
  ["yellow block", '"yellow" needs a flag'],
  ["--distance 1 --distance 2", "--distance is given twice"],
  ["--direction --distance 1", "--direction needs a value"],
])("%s is refused", (line, message) => {
  expect(() => toolArguments(line.split(" "))).toThrow(message);
});

test("quoted or not, a text arrives as it was typed", () => {
  const word = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => !text.startsWith("--"));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      expect(toolArguments(["--query", ...words])).toEqual({ query: words.join(" ") });
      expect(toolArguments([`--query=${words.join(" ")}`])).toEqual({ query: words.join(" ") });
    }),
  );
});
