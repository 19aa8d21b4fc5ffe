import { z } from "zod";
import { positive, topic } from "../fields.ts";

export const motion = z.strictObject({
  cmd_vel_topic: topic("/cmd_vel").describe("Where velocity is written."),
  odom_topic: topic("/odom").describe("The base's odometry."),
  scan_topic: topic("/scan").describe("The lidar's scan."),
  drive: z
    .enum(["differential", "holonomic", "ackermann"])
    .default("differential")
    .describe("A holonomic base also drives sideways. An Ackermann base cannot turn on the spot."),
  lidar: z
    .enum(["auto", "required", "none"])
    .default("auto")
    .describe("`auto` expects a lidar that is on the graph or was ever seen there, also before a restart."),
  speed_m_s: positive(0.2).describe("The top speed of a drive."),
  acceleration_m_s2: positive(0.5).describe("The acceleration and braking of a drive."),
  turn_speed_rad_s: positive(1).describe("The top speed of a turn."),
  turn_acceleration_rad_s2: positive(2).describe("The acceleration and braking of a turn."),
  max_distance_m: positive(5).describe("The longest drive."),
  max_angle_deg: positive(720).describe("The largest turn."),
  max_duration_s: positive(30).describe("The longest time that one move may take."),
  footprint_length_m: positive(0.3).describe("The robot's length."),
  footprint_width_m: positive(0.24).describe("The robot's width."),
  obstacle_gap_m: z.number().min(0).default(0.1).describe("The gap kept to obstacles."),
});
