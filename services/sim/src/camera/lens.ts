import type { PlanarPose, Vec3 } from "@robot-control/geometry";

/** A pinhole camera on the robot's centre line. */
export interface Lens {
  readonly width: number;
  readonly height: number;
  readonly focalPx: number;
  /** Ahead of base_link's origin, which is on the floor. */
  readonly forwardM: number;
  readonly heightM: number;
  /** Positive looks down. */
  readonly pitchRad: number;
}

export const DEFAULT_LENS: Lens = {
  width: 640,
  height: 480,
  focalPx: 560,
  forwardM: 0.1,
  heightM: 0.5,
  pitchRad: 0.46,
};

/** The camera's place and axes in the world. It shares no code with the services' camera model, so each checks the other. */
export interface Viewpoint {
  readonly origin: Vec3;
  readonly right: Vec3;
  readonly down: Vec3;
  readonly ahead: Vec3;
}

export function viewpointOf({ forwardM, heightM, pitchRad }: Lens, { x, y, yaw }: PlanarPose): Viewpoint {
  const [cosYaw, sinYaw, cosPitch, sinPitch] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitchRad), Math.sin(pitchRad)];
  return {
    origin: [x + forwardM * cosYaw, y + forwardM * sinYaw, heightM],
    right: [sinYaw, -cosYaw, 0],
    down: [-cosYaw * sinPitch, -sinYaw * sinPitch, -cosPitch],
    ahead: [cosYaw * cosPitch, sinYaw * cosPitch, -sinPitch],
  };
}

/** Where a point of the world appears, and its depth, which is negative behind the camera. */
export function imageOf(lens: Lens, view: Viewpoint, point: Vec3): { column: number; row: number; depthM: number } {
  const [x, y, z] = [point[0] - view.origin[0], point[1] - view.origin[1], point[2] - view.origin[2]];
  const along = (axis: Vec3): number => axis[0] * x + axis[1] * y + axis[2] * z;
  const depthM = along(view.ahead);
  return {
    column: (lens.width - 1) / 2 + (lens.focalPx * along(view.right)) / depthM,
    row: (lens.height - 1) / 2 + (lens.focalPx * along(view.down)) / depthM,
    depthM,
  };
}
