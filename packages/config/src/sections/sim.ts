import { z } from "zod";

export const sim = z.strictObject({
  seed: z.int().default(1).describe("Seeds the simulator's noise."),
  lidar: z.boolean().default(true).describe("Whether the simulated robot has a lidar."),
  camera: z.boolean().default(true).describe("Whether it has a depth camera."),
});
