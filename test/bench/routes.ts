// Our planner against a plain Dijkstra on the same grid, on the maps of ../shared/data. Argument: pairs for each map (12).
import { existsSync } from "node:fs";
import { join } from "node:path";
import { settingsWith } from "@robot-control/config";
import { seededRandom } from "@robot-control/geometry";
import { lengthOf } from "@robot-control/kinematics";
import { readMapFile } from "@robot-control/sim";
import FlatQueue from "flatqueue";
import { FloorMap } from "../../services/world/dist/map/floor-map.js";
import { PublishedMap } from "../../services/world/dist/map/published-map.js";
import { planRoute } from "../../services/world/dist/routes/plan-route.js";
import { SHARED_DATA } from "../support/shared-data.ts";
import { type Drive, publishedMapOf } from "../trips/simulated-trip.ts";
import { describeMachine, quantile, round } from "./support/figures.ts";

const PAIRS = Number(process.argv[2] ?? 12);
/** Half the body's width and the least gap of a route: where Dijkstra's point may go. */
const [PASSABLE_M, STANDING_M] = [0.185, 0.45];

function timed<Result>(work: () => Result): [Result, number] {
  const startMs = performance.now();
  return [work(), performance.now() - startMs];
}

/** Eight neighbours and a binary heap. It ends at the goal. */
function dijkstra(isOpen: Uint8Array, width: number, from: number, to: number): number {
  const [costs, isDone, queue] = [
    new Float32Array(isOpen.length).fill(Infinity),
    new Uint8Array(isOpen.length),
    new FlatQueue<number>(),
  ];
  const steps = [1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width];
  costs[from] = 0;
  queue.push(from, 0);
  for (let cell = queue.pop(); cell !== undefined && cell !== to; cell = queue.pop()) {
    if (isDone[cell]) continue;
    isDone[cell] = 1;
    for (let step = 0; step < 8; step++) {
      const [next, cost] = [cell + steps[step]!, costs[cell]! + (step < 4 ? 1 : Math.SQRT2)];
      if (!isOpen[next] || cost >= costs[next]!) continue;
      costs[next] = cost;
      queue.push(next, cost);
    }
  }
  return costs[to]!;
}

/** The map repeated, with its outer walls cut off so that the copies join. */
function tiled({ grid }: PublishedMap, across: number, up: number): PublishedMap {
  const [cut, width, height] = [20, across * grid.width, up * grid.height];
  const cells = Int8Array.from({ length: width * height }, (_, at) => {
    const [column, row] = [(at % width) % grid.width, Math.floor(at / width) % grid.height];
    return Math.min(column, row, grid.width - column, grid.height - row) < cut
      ? 0
      : grid.cells[row * grid.width + column]!;
  });
  return new PublishedMap({ ...grid, width, height, cells });
}

function compare(name: string, map: PublishedMap, drives: Drive[]) {
  const { width, height, resolutionM, cells } = map.grid;
  const centre = (cell: number) => map.centreOf(cell % width, Math.floor(cell / width));
  const [, preparingMs] = timed(() => map.distanceAt(0, 0));
  const roomAt = (cell: number) =>
    cells[cell] === 0 && cell % width > 0 ? map.distanceAt(centre(cell).x, centre(cell).y) : 0;
  const isOpen = Uint8Array.from(cells, (_, cell) => Number(roomAt(cell) >= PASSABLE_M));
  const random = seededRandom(7);
  const pairs = [];
  while (pairs.length < PAIRS) {
    const [from, to] = [0, 0].map(() => Math.floor(random() * cells.length)) as [number, number];
    if (Math.min(roomAt(from), roomAt(to)) < STANDING_M) continue;
    // Long is at least half the longer side, on a map that is mostly free, and 3 m on the small one.
    const apartM = Math.hypot(centre(from).x - centre(to).x, centre(from).y - centre(to).y);
    if (apartM < (name === "map" ? 3 : (resolutionM * Math.max(width, height)) / 2)) continue;
    const [cost, ms] = timed(() => dijkstra(isOpen, width, from, to));
    if (cost < Infinity)
      pairs.push({
        start: { ...centre(from), yaw: 7 * random() },
        goal: { ...centre(to), yaw: 7 * random() },
        lengthM: cost * resolutionM,
        ms,
      });
  }
  return drives.map((drive) => {
    const floor = Object.assign(new FloorMap(settingsWith({ motion: { drive } })), { map });
    // There is no lidar here to have looked behind the start.
    floor.isClearedSince = () => true;
    const plan = ({ start, goal }: (typeof pairs)[0]) => {
      try {
        return planRoute(floor, start, [goal]).route;
      } catch {
        return undefined;
      }
    };
    pairs.slice(0, 3).forEach(plan);
    const ours = pairs.flatMap((pair) => {
      const [[route, ownMs], { lengthM, ms }] = [timed(() => plan(pair)), pair];
      if (!route) console.log(`No route on ${name}, ${drive}, after ${round(ownMs)} ms:`, JSON.stringify(pair));
      if (!route) return [];
      return { length: lengthOf(route) / lengthM, speed: ms / ownMs, ms: ownMs };
    });
    const of = (key: keyof (typeof ours)[0], share: number) =>
      round(
        quantile(
          ours.map((it) => it[key]),
          share,
        ),
        2,
      );
    return {
      map: name,
      drive,
      found: `${ours.length} of ${pairs.length}`,
      "M cells": round(cells.length / 1e6, 2),
      "once, ms": round(preparingMs),
      "median ms": of("ms", 0.5),
      "times faster": of("speed", 0.5),
      least: of("speed", 0),
      length: of("length", 0.5),
      longest: round(Math.max(...ours.map((it) => it.length)), 2),
    };
  });
}

if (!existsSync(join(SHARED_DATA, "maps"))) throw new Error("This needs ../shared/data/maps.");
describeMachine();
const read = (name: string) => publishedMapOf(readMapFile(join(SHARED_DATA, "maps", `${name}.yaml`)));
console.table([
  ...["depot", "warehouse", "map"].flatMap((name) => compare(name, read(name), ["differential", "ackermann"])),
  ...compare("depot × 10", tiled(read("depot"), 2, 5), ["differential"]),
]);
const huge = { ...read("depot").grid, width: 5000, height: 5000, cells: new Int8Array(25e6) };
const [refusal, refusalMs] = timed(() => {
  try {
    return new PublishedMap(huge);
  } catch (error) {
    return (error as Error).message;
  }
});
console.log(`${refusal} (${round(refusalMs, 2)} ms)`);
