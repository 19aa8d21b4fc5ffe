import { Scene } from "@robot-control/pose-resolver";
import { expect, test } from "vitest";
import { describeWithData } from "../support/needs.ts";
import { scoreOnOsd } from "./osd-frames.ts";
import { placeIn } from "./place-in.ts";
import { scoreOnSimScenes } from "./sim-scenes.ts";

// `npm run bench -- place` runs 500 scenes, and prints the figures.
test("in seeded scenes with depth noise, spots are on the surface, touch nothing, and can be driven to", () => {
  const score = scoreOnSimScenes(100);
  expect(score).toMatchObject({ touching: 0, overhanging: 0 });
  expect(score.worstHeightM).toBeLessThan(0.003);
  expect(score.returned / score.asked).toBeGreaterThan(0.75);
  expect(score.broughtIntoReach / score.far, score.faults.join("\n")).toBeGreaterThanOrEqual(0.95);
}, 180_000);

describeWithData("on real frames, judged by their masks", () => {
  test("spots on each side of each object are right, and are found where they exist", async () => {
    const score = await scoreOnOsd(
      ({ depth, baseFromCamera }, { box }, { relation }) =>
        placeIn(new Scene(depth, baseFromCamera), { relation, anchors: [box] }).spot?.point,
    );
    expect(score.asked).toBe(284);
    expect(score.right / score.returned, score.faults.join("\n")).toBeGreaterThanOrEqual(0.98);
    expect(score.returnedWhereExisting / score.existing).toBeGreaterThanOrEqual(0.9);
  }, 180_000);
});
