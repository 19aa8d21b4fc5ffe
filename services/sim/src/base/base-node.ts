import { type Settings, scanTopicsOf } from "@robot-control/config";
import { fromPlanar, type PlanarPose, rotationFromRpy } from "@robot-control/geometry";
import { header, type Ros, SIMULATOR_TOPIC, type Twist, toPose, toTransformStamped } from "@robot-control/ros";
import type { World } from "../world.ts";
import { type BaseOptions, SimulatedBase } from "./base.ts";
import { type LidarTraits, SimulatedLidar } from "./lidar.ts";

export interface BaseNodeOptions {
  readonly ros: Ros;
  readonly settings: Settings;
  readonly world: World;
  readonly base?: Omit<BaseOptions, "world">;
  /** False for a robot without one. */
  readonly lidar?: Partial<LidarTraits> | false;
}

export interface BaseNode {
  /** Ground truth at this instant, in the world. */
  truePose(): PlanarPose;
  readonly model: SimulatedBase;
  /** Puts the base among other things, as when somebody steps into its way. */
  setWorld(world: World): void;
  close(): void;
}

const ODOMETRY_PERIOD_MS = 50;
const SCAN_PERIOD_MS = 100;
const LIDAR_FRAME = "laser_frame";

/** Runs the simulated base and its lidar in real time, on the topics that the settings name. */
export function startBaseNode({ ros, settings, world, base, lidar: lidarTraits }: BaseNodeOptions): BaseNode {
  const { motion, ros: frames } = settings;
  const model = new SimulatedBase({
    holonomic: motion.drive === "holonomic",
    lengthM: motion.footprint_length_m,
    widthM: motion.footprint_width_m,
    ...base,
    world,
  });
  const startMs = performance.now();
  const present = (): SimulatedBase => {
    model.advanceTo((performance.now() - startMs) / 1000);
    return model;
  };
  // Nothing is worked out for a topic that nobody reads, so that an idle simulator is cheap.
  const isRead = (topic: string): boolean => ros.subscribersOf(topic).length > 0;

  const obey = ({ linear, angular }: Twist): void => present().command({ x: linear.x, y: linear.y, yaw: angular.z });
  const qos = { reliable: true, depth: 10 };
  const commands =
    motion.cmd_vel_type === "TwistStamped"
      ? ros.subscribe("geometry_msgs/msg/TwistStamped", motion.cmd_vel_topic, qos, ({ twist }) => obey(twist))
      : ros.subscribe("geometry_msgs/msg/Twist", motion.cmd_vel_topic, qos, obey);
  const odometry = ros.advertise("nav_msgs/msg/Odometry", motion.odom_topic, qos);
  const tf = ros.advertise("tf2_msgs/msg/TFMessage", frames.tf_topic, qos);
  const endpoints = [commands, odometry, tf, ros.advertise("std_msgs/msg/Bool", SIMULATOR_TOPIC, qos)];

  function publishOdometry(): void {
    const { odometry: pose, velocity } = present();
    const stampS = ros.nowS();
    if (isRead(frames.tf_topic)) {
      tf.publish({ transforms: [toTransformStamped(frames.odom_frame, frames.base_frame, fromPlanar(pose), stampS)] });
    }
    if (!isRead(motion.odom_topic)) return;
    odometry.publish({
      header: header(frames.odom_frame, stampS),
      child_frame_id: frames.base_frame,
      pose: { pose: toPose(fromPlanar(pose)) },
      twist: { twist: { linear: { x: velocity.x, y: velocity.y, z: 0 }, angular: { x: 0, y: 0, z: velocity.yaw } } },
    });
  }
  const timers = [setInterval(publishOdometry, ODOMETRY_PERIOD_MS)];

  if (lidarTraits !== false) {
    const lidar = new SimulatedLidar(lidarTraits, base?.seed);
    const { mount, heightM } = lidar.traits;
    const scanTopic = scanTopicsOf(settings)[0]!;
    const scans = ros.advertise("sensor_msgs/msg/LaserScan", scanTopic, { reliable: false, depth: 5 });
    const mounts = ros.advertise("tf2_msgs/msg/TFMessage", frames.tf_static_topic, { ...qos, latched: true });
    const baseFromLidar = {
      translation: [mount.x, mount.y, heightM] as const,
      rotation: rotationFromRpy(0, 0, mount.yaw),
    };
    mounts.publish({ transforms: [toTransformStamped(frames.base_frame, LIDAR_FRAME, baseFromLidar, ros.nowS())] });
    const publishScan = (): void => {
      if (!isRead(scanTopic)) return;
      scans.publish({ header: header(LIDAR_FRAME, ros.nowS()), ...lidar.scan(world, present().pose) });
    };
    endpoints.push(scans, mounts);
    timers.push(setInterval(publishScan, SCAN_PERIOD_MS));
  }

  return {
    model,
    truePose: () => present().pose,
    setWorld(next) {
      world = next;
      present().setWorld(next);
    },
    close() {
      for (const timer of timers) clearInterval(timer);
      for (const endpoint of endpoints) endpoint.close();
    },
  };
}
