import { z } from "zod";
import { path } from "../fields.ts";

export const sim = z.strictObject({
  seed: z.int().default(1).describe("Seeds the simulator's noise."),
  lidar: z.boolean().default(true).describe("Whether the simulated robot has a lidar."),
  camera: z.boolean().default(true).describe("Whether it has a depth camera."),
  localiser: z
    .boolean()
    .default(true)
    .describe("Whether it has a localiser, which publishes a map and its place on it."),
  map: path().optional().describe("A ROS map's YAML file, to be the world in place of the default scene."),
});
