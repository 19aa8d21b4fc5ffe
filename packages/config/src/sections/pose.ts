import { z } from "zod";
import { positive, topic } from "../fields.ts";

export const pose = z.strictObject({
  reach_min_x_m: z.number().default(0.12).describe("The arm's nearest reach, forward of `base_link`."),
  reach_max_x_m: z.number().default(0.45).describe("Its farthest reach."),
  reach_min_y_m: z.number().default(-0.25).describe("Its reach to the right."),
  reach_max_y_m: z.number().default(0.25).describe("Its reach to the left."),
  reach_min_z_m: z.number().default(-0.1).describe("Its lowest reach."),
  reach_max_z_m: z.number().default(0.35).describe("Its highest reach."),
  target_circle: positive(10).describe("The radius in which depth is sampled, in pixels."),
  target_pose_service: topic("/get_target_pose").describe("The ROS service that turns a pixel into a point."),
});
