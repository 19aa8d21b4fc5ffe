import type { Drop } from "../world.ts";
import type { Ray } from "./bodies.ts";

/** Where a ray that reaches the floor's level at `toFloor` ends in a drop. Undefined if it meets floor there. */
export function dropCaster(drop: Drop): (ray: Ray, toFloor: number) => number | undefined {
  const { length, width, depthM, treadM = length } = drop;
  const [cos, sin] = [Math.cos(drop.yaw), Math.sin(drop.yaw)];
  return ({ x, y, z, dx, dy, dz }, toFloor) => {
    // From the top edge down the stair, and across it.
    const u = cos * (x - drop.x) + sin * (y - drop.y) + length / 2;
    const v = cos * (y - drop.y) - sin * (x - drop.x);
    const du = cos * dx + sin * dy || 1e-12;
    const dv = cos * dy - sin * dx || 1e-12;
    const entry = u + du * toFloor;
    if (!(entry >= 0 && entry < length && Math.abs(v + dv * toFloor) < width / 2)) return undefined;
    const toSide = Math.min(((du > 0 ? length : 0) - u) / du, ((Math.sign(dv) * width) / 2 - v) / dv);
    for (let step = Math.floor(entry / treadM), reached = toFloor; ; step += Math.sign(du)) {
      // A ray that arrives below a tread has met its riser.
      const toTread = Math.max((-(step + 1) * depthM - z) / dz, reached);
      reached = ((du > 0 ? step + 1 : step) * treadM - u) / du;
      if (toTread <= reached || toSide <= reached) return Math.min(toTread, toSide);
    }
  };
}
