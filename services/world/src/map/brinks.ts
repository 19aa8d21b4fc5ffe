import type { PlanarPose } from "@robot-control/geometry";
import { distanceTo, type Footprint, into } from "@robot-control/kinematics";
import type { DepthView } from "./depth-view.ts";
import { CELL_M, MARK, type SensedMap } from "./sensed-map.ts";

/** A drop is taken to go on this far into floor that was never seen. */
const BRINK_CELLS = 20;
/** Farther floor may yet come into view. */
const NEAR_M = 1.2;
/** Room is left to turn away. */
const OWN_ROOM_M = 0.12;
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;

/** Marks the unseen floor beside a near drop, as below the picture and on the inside of a turn. Seeing it clears it. */
export function markBrinks(map: SensedMap, view: DepthView, pose: PlanarPose, footprint: Footprint): void {
  const toBase = into(pose);
  let front: [column: number, row: number][] = [];
  map.forEachMarked(MARK.drop, pose.x, pose.y, NEAR_M + BRINK_CELLS * CELL_M, (column, row) =>
    front.push([column, row]),
  );
  const visited = new Set<number>();
  for (let step = 0; step < BRINK_CELLS && front.length > 0; step++) {
    const reached: typeof front = [];
    for (const [fromColumn, fromRow] of front) {
      for (const [across, up] of SIDES) {
        const [column, row] = [fromColumn + across, fromRow + up];
        const key = column * 2 ** 20 + row;
        if (map.marksAt(column, row) & (MARK.drop | MARK.lidar) || visited.has(key)) continue;
        visited.add(key);
        if (map.hasMarkNear(column, row, MARK.floor, 1)) continue;
        reached.push([column, row]);
        const [x, y] = toBase([column * CELL_M, row * CELL_M]);
        const isOutOfView = Math.hypot(x, y) < NEAR_M && view.sampleAt(x, y, 0) < 0;
        if (isOutOfView && distanceTo(footprint, x, y) > OWN_ROOM_M) map.change(column, row, MARK.brink);
      }
    }
    front = reached;
  }
}
