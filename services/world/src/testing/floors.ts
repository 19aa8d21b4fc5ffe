import { type PartialSettings, settingsWith } from "@robot-control/config";
import { ORIGIN } from "@robot-control/kinematics";
import { FloorMap } from "../map/floor-map.ts";
import { PublishedMap } from "../map/published-map.ts";

export type Block = [minX: number, minY: number, maxX: number, maxY: number];

/** A map of 5 cm cells that holds these blocks. */
export function mapOf(blocks: Block[], [minX, minY, maxX, maxY]: Block = [-3, -3, 3, 3]): PublishedMap {
  const [width, height] = [Math.round((maxX - minX) / 0.05), Math.round((maxY - minY) / 0.05)];
  const cells = Int8Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [minX + 0.05 * ((at % width) + 0.5), minY + 0.05 * (Math.floor(at / width) + 0.5)];
    return blocks.some((block) => x > block[0] && y > block[1] && x < block[2] && y < block[3]) ? 100 : 0;
  });
  return new PublishedMap({ width, height, resolutionM: 0.05, origin: { x: minX, y: minY, yaw: 0 }, cells });
}

export const WALLS: Block[] = [
  [-3, -3, 3, -2.9],
  [-3, 2.9, 3, 3],
  [-3, -3, -2.9, 3],
  [2.9, -3, 3, 3],
];

/** A walled room with blocks in it, in which the lidar has seen all round the origin. */
export function floorWith(blocks: Block[], motion: PartialSettings["motion"] = {}): FloorMap {
  const floor = new FloorMap(settingsWith({ motion }));
  floor.map = mapOf([...WALLS, ...blocks]);
  floor.addScans(
    ORIGIN,
    [{ origin: ORIGIN, stepRad: Math.PI / 180, rangesM: Array(360).fill(Infinity), maxRangeM: 2 }],
    0,
    1,
  );
  return floor;
}
