import type { MessageInitShape } from "@bufbuild/protobuf";
import type { FreeSpaceSchema, GetSurroundingsResponseSchema } from "@robot-control/contracts/motion";
import { type Footprint, inLane, type Point, sweepDrive } from "@robot-control/kinematics";
import { clockS } from "../clock.ts";
import type { Sensors } from "./sensors.ts";

const MAX_AGE_S = 1;
const MAX_SCAN_POINTS = 720;

const recent = <Reading extends { timeS: number }>(latest: Reading | undefined): Reading | undefined =>
  latest && clockS() - latest.timeS < MAX_AGE_S ? latest : undefined;

/** What a view from above needs. Each call keeps the sensors subscribed for a while. */
export function surroundings(sensors: Sensors): MessageInitShape<typeof GetSurroundingsResponseSchema> {
  sensors.hold()();
  const { odometer, lidars } = sensors.senses;
  const pose = recent(odometer.latest)?.pose;
  const points = lidars.flatMap(({ latest }) => recent(latest)?.view.points ?? []);
  const step = Math.ceil(points.length / MAX_SCAN_POINTS);
  return {
    pose: pose && { xM: pose.x, yM: pose.y, yawRad: pose.yaw },
    scanXyM: points.filter((_, index) => index % step === 0).flat(),
    pathXyM: sensors.trail.xy,
  };
}

/** From each side of the body to the nearest return in its lane. Undefined without a recent scan. */
export function freeSpace(
  { senses }: Sensors,
  footprint: Footprint,
): MessageInitShape<typeof FreeSpaceSchema> | undefined {
  const views = senses.lidars.flatMap(({ latest }) => recent(latest)?.view ?? []);
  const towards = (axis: "x" | "y", way: number): number | undefined => {
    const lane = (point: Point) => inLane(footprint, axis, way, point);
    const hit = sweepDrive(
      views.flatMap(({ points }) => points),
      lane,
      0,
      [0, 0],
    );
    return hit?.free;
  };
  if (views.length === 0) return undefined;
  return { frontM: towards("x", 1), backM: towards("x", -1), leftM: towards("y", 1), rightM: towards("y", -1) };
}
