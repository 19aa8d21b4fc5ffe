import { HORIZON_M } from "../maps/wall-window.ts";
import { rangeToWall } from "../maps/walls.ts";
import type { WallGrid } from "../world.ts";
import type { Ray } from "./bodies.ts";

/** Less than half a pixel of the default lens each. */
const BEARINGS = 8192;

/** For rays from one place. Walls are upright, so all rays of one bearing share one walk through the grid. */
export function wallCaster(walls: WallGrid): (ray: Ray) => number {
  const ranges = new Float32Array(BEARINGS).fill(-1);
  return ({ x, y, dx, dy }) => {
    const at = Math.round((Math.atan2(dy, dx) * BEARINGS) / (2 * Math.PI)) & (BEARINGS - 1);
    if (ranges[at]! < 0)
      ranges[at] = Math.min(rangeToWall(walls, x, y, (2 * Math.PI * at) / BEARINGS, HORIZON_M), HORIZON_M);
    return ranges[at]! / (Math.sqrt(dx * dx + dy * dy) || 1e-12);
  };
}
