import { join } from "node:path";
import { Relation } from "@robot-control/contracts/common";
import { frameGeometry, readFrame } from "@robot-control/frames";
import { Scene } from "@robot-control/pose-resolver";
import { DEFAULT_LENS } from "@robot-control/sim";
import { expect, test } from "vitest";
import { describeWithData, SHARED_DATA } from "../support/needs.ts";
import { placeIn } from "./place-in.ts";
import { box, cylinder, gapTo, look, roomWith } from "./sim-scenes.ts";

const TOP = 0.12;
const lens = { ...DEFAULT_LENS, heightM: 0.55, pitchRad: 0.9 };
const table = box(0.55, 0, 0, 0.6, 0.7, TOP);

test.each([0.05, 0.08, 0.11])("no spot touches a bowl of radius %d m whose near wall reads as table", (radiusM) => {
  const bowl = cylinder(0.58, 0, TOP, radiusM, 0.03, 0.006);
  const { scene } = look(roomWith([bowl, table]), lens);
  const bare = look(roomWith([table]), lens).scene.depth.values;
  const [, firstRow] = scene.pixelOf([bowl.x - 0.3 * radiusM, 0, TOP + 0.03])!;
  const from = Math.round(firstRow) * lens.width;
  scene.depth.values.set(bare.subarray(from), from);

  const [x, y] = scene.pixelOf([bowl.x - radiusM - 0.015, 0, TOP])!;
  const gapM = gapTo(bowl, placeIn(scene, { relation: Relation.AT_PIXEL, pixel: { x, y } }).spot!.point);
  expect(gapM).toBeGreaterThan(0.025);
});

describeWithData("in real frames", () => {
  // The boxes are model-labelled. A bowl fills the ellipse in its box.
  test.each([
    ["uoc-0", [268, 209, 350, 289], [359, 318, 484, 431]],
    ["uoc-2", [248, 160, 377, 265], [402, 206, 534, 307]],
  ] as const)("no part of the white bowl of %s is free, and the table beside it is", async (name, anchor, bowl) => {
    const { depth, baseFromCamera } = frameGeometry(await readFrame(join(SHARED_DATA, "rgbd", name)));
    const anchors = [{ x1: anchor[0], y1: anchor[1], x2: anchor[2], y2: anchor[3] }];
    const place = placeIn(new Scene(depth!, baseFromCamera!), { relation: Relation.NEXT_TO, anchors });
    if (!("freeArea" in place)) throw new Error(place.reason);
    const { width, data } = place.freeArea;
    const [x1, y1, x2, y2] = bowl;
    const step = depth!.camera.width / width;
    const inRadii = (cell: number): number =>
      Math.hypot(
        (2 * step * ((cell % width) + 0.5) - x1 - x2) / (x2 - x1),
        (2 * step * (Math.floor(cell / width) + 0.5) - y1 - y2) / (y2 - y1),
      );
    const nearest = [...data.keys()].reduce((least, cell) => (data[cell] ? Math.min(least, inRadii(cell)) : least), 9);
    expect(nearest).toBeGreaterThan(0.95);
    expect(nearest).toBeLessThan(1.2);
  });
});
