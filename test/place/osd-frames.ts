import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Relation } from "@robot-control/contracts/common";
import { frameGeometry, readFrame } from "@robot-control/frames";
import { invert, project, transformPoint, unprojectAll, type Vec3 } from "@robot-control/geometry";
import sharp from "sharp";
import { SHARED_DATA } from "../support/shared-data.ts";

export const RADIUS_M = 0.025;
const TABLE_LABEL = 1;
/** How far beyond an object's side the masks are searched for a spot. */
const SEARCH_M = 0.3;

export const SIDES = [
  { relation: Relation.LEFT_OF, words: "left of", dx: 0, dy: 1 },
  { relation: Relation.RIGHT_OF, words: "right of", dx: 0, dy: -1 },
  { relation: Relation.IN_FRONT_OF, words: "in front of", dx: -1, dy: 0 },
  { relation: Relation.BEHIND, words: "behind", dx: 1, dy: 0 },
];
export type Side = (typeof SIDES)[number];

/** A frame of the Object Segmentation Database, with a judge that knows only its masks. */
export async function openOsdFrame(name: string) {
  const folder = join(SHARED_DATA, "rgbd", name);
  const key = JSON.parse(readFileSync(join(folder, "frame.json"), "utf8"));
  const frame = await readFrame(folder);
  const { depth, baseFromCamera, missing } = frameGeometry(frame);
  if (missing) throw new Error(missing.reason);
  const labels = await sharp(join(folder, "labels.png")).extractChannel(0).raw().toBuffer();
  const xyz = unprojectAll(depth, baseFromCamera);
  const cameraFromBase = invert(baseFromCamera);
  const pointsOf = (isWanted: (label: number) => boolean) =>
    [...labels.keys()]
      .filter((at) => isWanted(labels[at]!) && depth.values[at])
      .map((at) => [xyz[3 * at]!, xyz[3 * at + 1]!] as const);
  const millimetreCell = (x: number, y: number) => Math.round(x * 500) * 100_000 + Math.round(y * 500);
  const underObjects = new Set(pointsOf((label) => label > TABLE_LABEL).map(([x, y]) => millimetreCell(x, y)));

  function labelAt(x: number, y: number) {
    const [column, row] = project(depth!.camera, transformPoint(cameraFromBase, [x, y, key.table_z_m]))!.map(
      Math.round,
    );
    return column! >= 0 && column! < frame.width && row! >= 0 && row! < frame.height
      ? labels[row! * frame.width + column!]!
      : 0;
  }
  function isClear(x: number, y: number) {
    for (let dx = -RADIUS_M; dx <= RADIUS_M; dx += 0.002) {
      for (let dy = -RADIUS_M; dy <= RADIUS_M; dy += 0.002) {
        if (Math.hypot(dx, dy) > RADIUS_M) continue;
        if (underObjects.has(millimetreCell(x + dx, y + dy)) || labelAt(x + dx, y + dy) !== TABLE_LABEL) return false;
      }
    }
    return true;
  }

  const objects = (key.objects as { label_id: number; box: [number, number, number, number] }[]).map(
    ({ label_id, box: [x1, y1, x2, y2] }) => {
      const points = pointsOf((label) => label === label_id);
      const reach = (dx: number, dy: number) =>
        points.map(([x, y]) => dx * x + dy * y).sort((a, b) => a - b)[Math.floor(0.99 * points.length)]!;
      const [centreX, centreY] = [(reach(1, 0) - reach(-1, 0)) / 2, (reach(0, 1) - reach(0, -1)) / 2];
      const isOnSide = ({ dx, dy }: Side, x: number, y: number) =>
        Math.abs(dx * (y - centreY) - dy * (x - centreX)) <= dx * (x - centreX) + dy * (y - centreY);
      return {
        box: { x1, y1, x2, y2 },
        phrase: (key.model_labelled as { phrase: string; label_id: number }[]).find(
          (entry) => entry.label_id === label_id,
        )?.phrase,
        /** What is wrong with a spot, if anything. */
        fault(side: Side, [x, y, z]: Vec3) {
          if (Math.abs(z - key.table_z_m) > 0.005) return "height";
          if (!isOnSide(side, x, y)) return "side";
          return isClear(x, y) ? undefined : "footprint";
        },
        hasSpot(side: Side) {
          const { dx, dy } = side;
          const sideM = reach(dx, dy) - dx * centreX - dy * centreY;
          for (let along = sideM + RADIUS_M; along <= sideM + SEARCH_M; along += 0.01) {
            for (let across = -along; across <= along; across += 0.01) {
              if (isClear(centreX + dx * along - dy * across, centreY + dy * along + dx * across)) return true;
            }
          }
          return false;
        },
      };
    },
  );
  return { name, frame, depth, baseFromCamera, objects };
}

export type OsdFrame = Awaited<ReturnType<typeof openOsdFrame>>;
export type OsdObject = OsdFrame["objects"][number];
export type Placer = (frame: OsdFrame, object: OsdObject, side: Side) => Promise<Vec3 | undefined> | Vec3 | undefined;

/** Asks for a spot on each side of each object, and judges the answers. */
export async function scoreOnOsd(place: Placer, isAsked: (object: OsdObject) => boolean = () => true) {
  const score = { asked: 0, returned: 0, right: 0, existing: 0, returnedWhereExisting: 0, faults: [] as string[] };
  for (const name of readdirSync(join(SHARED_DATA, "rgbd")).filter((folder) => folder.startsWith("osd-"))) {
    const frame = await openOsdFrame(name);
    for (const object of frame.objects.filter(isAsked)) {
      for (const side of SIDES) {
        const spot = await place(frame, object, side);
        const exists = object.hasSpot(side);
        const fault = spot ? object.fault(side, spot) : exists && "missed";
        score.asked++;
        score.existing += Number(exists);
        score.returned += Number(Boolean(spot));
        score.right += Number(Boolean(spot && !fault));
        score.returnedWhereExisting += Number(Boolean(spot && exists));
        if (fault) score.faults.push(`${name}, ${side.words} ${Object.values(object.box)}: ${fault}`);
      }
    }
  }
  return score;
}
