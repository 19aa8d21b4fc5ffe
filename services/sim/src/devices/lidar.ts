import { scanTopicsOf } from "@robot-control/config";
import { rotationFromRpy } from "@robot-control/geometry";
import { header, toTransformStamped } from "@robot-control/ros";
import { SimulatedLidar } from "../base/lidar.ts";
import { type Device, isRead, RELIABLE, ticking } from "./device.ts";

const SCAN_PERIOD_MS = 100;
const FRAME = "laser_frame";

export const lidar: Device<"base"> = {
  host: "base",
  isFitted: ({ sim }) => sim.lidar,
  start({ ros, settings, options, seed, body, world }) {
    const model = new SimulatedLidar(options.lidar || {}, seed);
    const { mount, heightM } = model.traits;
    const topic = scanTopicsOf(settings)[0]!;
    const scans = ros.advertise("sensor_msgs/msg/LaserScan", topic, { reliable: false, depth: 5 });
    const mounts = ros.advertise("tf2_msgs/msg/TFMessage", settings.ros.tf_static_topic, {
      ...RELIABLE,
      latched: true,
    });
    const baseFromLidar = {
      translation: [mount.x, mount.y, heightM] as const,
      rotation: rotationFromRpy(0, 0, mount.yaw),
    };
    mounts.publish({ transforms: [toTransformStamped(settings.ros.base_frame, FRAME, baseFromLidar, ros.nowS())] });

    function publish(): void {
      if (isRead(ros, topic)) scans.publish({ header: header(FRAME, ros.nowS()), ...model.scan(world(), body().pose) });
    }
    return ticking(SCAN_PERIOD_MS, publish, [scans, mounts]);
  },
};
