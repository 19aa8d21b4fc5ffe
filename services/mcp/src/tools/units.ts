import type { FloorPose, PixelBox, Vector3 } from "@robot-control/contracts/common";
import type { Candidate } from "@robot-control/tools";

/** Adding zero turns -0 into 0. */
export const rounded = (value: number, decimals: number): number => Number(value.toFixed(decimals)) + 0;

export const metres = (value: number): number => rounded(value, 3);

export const degrees = (radians: number): number => rounded((radians * 180) / Math.PI, 2);

export const toPoint = ({ x, y, z }: Vector3): { x: number; y: number; z: number } => ({
  x: metres(x),
  y: metres(y),
  z: metres(z),
});

export const radians = (angle: number): number => (angle / 180) * Math.PI;

export const toPose = ({ x, y, yaw }: FloorPose): { x: number; y: number; yaw_deg: number } => ({
  x: metres(x),
  y: metres(y),
  yaw_deg: degrees(yaw),
});

export const toBbox = ({ x1, y1, x2, y2 }: PixelBox): Candidate["bbox"] => ({ x1, y1, x2, y2 });

export const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" ");
