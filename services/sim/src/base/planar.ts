import type { PlanarPose } from "@robot-control/geometry";
import { ahead } from "./outline.ts";

export const composed = (aFromB: PlanarPose, bFromC: PlanarPose): PlanarPose => ({
  ...ahead(aFromB, bFromC.x, bFromC.y),
  yaw: aFromB.yaw + bFromC.yaw,
});

export const inverted = ({ x, y, yaw }: PlanarPose): PlanarPose => ahead({ x: 0, y: 0, yaw: -yaw }, -x, -y);
