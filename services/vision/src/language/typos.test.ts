import { expect, it } from "vitest";
import { withoutTypos } from "./typos.ts";

const isWord = (word) => ["bowel", "trowel", "towels"].includes(word);

it.each([
  ["grene botle", "green bottle"],
  ["hammmer", "hammer"],
  ["screwdrivor behind the lapotp", "screwdriver behind the laptop"],
])("mends %j", (typed, meant) => {
  expect(withoutTypos(typed, isWord)).toBe(meant);
});

it.each(["bowel", "trowel", "dremel", "würfel", "红色的杯子", "mug's"])("leaves %j alone", (text) => {
  expect(withoutTypos(text, isWord)).toBe(text);
});
