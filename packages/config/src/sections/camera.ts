import { z } from "zod";
import { topic } from "../fields.ts";

export const camera = z.strictObject({
  color_topic: topic("/camera/color/image_raw").describe("The colour image."),
  color_info_topic: topic("/camera/color/camera_info").describe("The colour camera's intrinsics."),
  depth_topic: topic("/camera/depth/image_raw").describe("The depth image."),
  depth_info_topic: topic("/camera/depth/camera_info").describe("The depth camera's intrinsics."),
});
