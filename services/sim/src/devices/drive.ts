import { fromPlanar } from "@robot-control/geometry";
import { header, SIMULATOR_TOPIC, type Twist, toPose, toTransformStamped } from "@robot-control/ros";
import { type Device, isRead, RELIABLE, ticking } from "./device.ts";

const ODOMETRY_PERIOD_MS = 50;

/** Obeys velocity commands, and publishes odometry. `motion.drive` says how the body answers them. */
export const drive: Device<"base"> = {
  host: "base",
  isFitted: () => true,
  start({ ros, settings: { motion, ros: frames }, body }) {
    const obey = ({ linear, angular }: Twist): void => body().command({ x: linear.x, y: linear.y, yaw: angular.z });
    const commands =
      motion.cmd_vel_type === "TwistStamped"
        ? ros.subscribe("geometry_msgs/msg/TwistStamped", motion.cmd_vel_topic, RELIABLE, ({ twist }) => obey(twist))
        : ros.subscribe("geometry_msgs/msg/Twist", motion.cmd_vel_topic, RELIABLE, obey);
    const odometry = ros.advertise("nav_msgs/msg/Odometry", motion.odom_topic, RELIABLE);
    const tf = ros.advertise("tf2_msgs/msg/TFMessage", frames.tf_topic, RELIABLE);
    const marker = ros.advertise("std_msgs/msg/Bool", SIMULATOR_TOPIC, RELIABLE);

    function publish(): void {
      const { odometry: pose, velocity } = body();
      const [odomFromBase, stampS] = [fromPlanar(pose), ros.nowS()];
      if (isRead(ros, frames.tf_topic)) {
        tf.publish({ transforms: [toTransformStamped(frames.odom_frame, frames.base_frame, odomFromBase, stampS)] });
      }
      if (!isRead(ros, motion.odom_topic)) return;
      odometry.publish({
        header: header(frames.odom_frame, stampS),
        child_frame_id: frames.base_frame,
        pose: { pose: toPose(odomFromBase) },
        twist: { twist: { linear: { x: velocity.x, y: velocity.y, z: 0 }, angular: { x: 0, y: 0, z: velocity.yaw } } },
      });
    }
    return ticking(ODOMETRY_PERIOD_MS, publish, [commands, odometry, tf, marker]);
  },
};
