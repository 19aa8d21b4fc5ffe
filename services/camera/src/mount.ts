import type { Settings } from "@robot-control/config";
import { BODY_FROM_OPTICAL, compose, rotate, rotationFromRpy, type Transform } from "@robot-control/geometry";

/** The optical frame in base_link, if the settings give it. */
export function mountFrom({ mount_xyz_m, mount_rpy_deg }: Settings["camera"]): Transform | undefined {
  if (!mount_xyz_m) return undefined;
  const [roll, pitch, yaw] = mount_rpy_deg.map((degrees) => (degrees * Math.PI) / 180);
  const [x, y, z] = mount_xyz_m;
  return compose({ translation: [x!, y!, z!], rotation: rotationFromRpy(roll!, pitch!, yaw!) }, BODY_FROM_OPTICAL);
}

/**
 * Images belong in an optical frame, but some drivers name the camera's body (x ahead, z up). Read as optical,
 * such a frame would lie on its side and look at the ceiling, which no robot's camera does.
 */
export function asOptical(frameId: string, baseFromFrame: Transform): Transform {
  const [, , yAxisUp] = rotate(baseFromFrame.rotation, [0, 1, 0]);
  const [, , zAxisUp] = rotate(baseFromFrame.rotation, [0, 0, 1]);
  const isBody = !frameId.includes("optical") && Math.abs(yAxisUp) < 0.2 && zAxisUp > 0.1;
  return isBody ? compose(baseFromFrame, BODY_FROM_OPTICAL) : baseFromFrame;
}
