import fc from "fast-check";
import { expect, it } from "vitest";
import { inEnglishGrammar } from "./chinese.ts";

it.each([
  ["帮我找一下螺丝刀在哪里？", "螺丝刀"],
  ["浅绿色的水杯", "light green 水杯"],
  ["红球", "red 球"],
  ["黄瓜", "黄瓜"],
  ["大蒜", "大蒜"],
  ["红白相间的盒子", "red white 盒子"],
  ["一卷蓝色胶带", "blue 一卷胶带"],
  ["桌子上的黄色积木", "yellow 积木 on the table"],
  ["碗左边的杯子", "杯子 left of the 碗"],
  ["杯子和碗之间的勺子", "勺子 between the 杯子 and the 碗"],
  ["最左边的瓶子", "leftmost 瓶子"],
  ["离我最近的东西", "nearest thing"],
  ["从左数第二个杯子", "second left 杯子"],
  ["杯子的把手", "把手 of the 杯子"],
  ["蓝色盖子的水瓶", "水瓶 with blue 盖子"],
  ["所有的苹果", "all 苹果"],
  ["the red cup?", "the red cup?"],
])("reads %s as %j", (chinese, expected) => {
  expect(inEnglishGrammar(chinese)).toBe(expected);
});

it("keeps the thing's own name, whatever is said before it", () => {
  const pieces = fc.array(fc.constantFrom(..."的 最 左边 上 红色 桌子 和 之间 离 近 那个 大 ， 碗".split(" ")), {
    maxLength: 40,
  });
  fc.assert(fc.property(pieces, (before) => inEnglishGrammar(`${before.join("")}锤子`).includes("锤子")));
});
