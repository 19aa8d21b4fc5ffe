import type { Settings } from "@robot-control/config";
import { wrapAngle } from "@robot-control/geometry";
import { driveBy, spinBy } from "@robot-control/kinematics";
import type { Driver } from "./driver.ts";

/** A base that steers like a car shuffles this far each way, and counts as facing within this. */
const [SHUFFLE_M, SHUFFLED_RAD] = [0.22, 0.09];
const TURNED_RAD = 0.02;
const MAX_SHUFFLES = 24;

/** Turns to a heading, or towards a point, about where it stands. False if there is no room to. */
export async function face(
  driver: Driver,
  target: number | { x: number; y: number },
  { drive, min_turn_radius_m }: Settings["motion"],
): Promise<boolean> {
  for (let [tries, futile, way] = [0, 0, 1]; ; tries++, way = -way) {
    const { pose } = await driver.ports.fix();
    const angleRad = wrapAngle(
      (typeof target === "number" ? target : Math.atan2(target.y - pose.y, target.x - pose.x)) - pose.yaw,
    );
    if (drive !== "ackermann") {
      return (
        Math.abs(angleRad) < TURNED_RAD || (await driver.drive({ start: pose, legs: spinBy(angleRad) })).kind === "done"
      );
    }
    if (Math.abs(angleRad) < SHUFFLED_RAD) return true;
    if (futile >= 2 || tries >= MAX_SHUFFLES) return false;
    const beforeM = driver.travelledM;
    for (
      let lengthM = Math.min(SHUFFLE_M, Math.abs(angleRad) * min_turn_radius_m);
      lengthM > 0.04 && driver.travelledM === beforeM;
      lengthM /= 2
    ) {
      await driver.drive({ start: pose, legs: driveBy(lengthM, Math.sign(angleRad) / min_turn_radius_m, way) });
    }
    futile = driver.travelledM - beforeM > 0.02 ? 0 : futile + 1;
  }
}
