import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Settings } from "@robot-control/config";
import type { GetSurroundingsResponseSchema } from "@robot-control/contracts/motion";
import type { Arrival } from "@robot-control/ros";
import { viewOf } from "../guard/scan-view.ts";
import { poseOf, type Sensors } from "./sensors.ts";

const MAX_AGE_MS = 1000;
const MAX_SCAN_POINTS = 720;

const recent = <Message>(latest: Arrival<Message> | undefined): Message | undefined =>
  latest && performance.now() - latest.arrivedAtMs < MAX_AGE_MS ? latest.message : undefined;

/** What a view from above needs. Each call keeps the sensors subscribed for a while. */
export function surroundings(
  sensors: Sensors,
  { ros }: Settings,
): MessageInitShape<typeof GetSurroundingsResponseSchema> {
  for (const feed of [sensors.odometry, sensors.scan]) feed.hold()();
  const [odometry, scan] = [recent(sensors.odometry.latest), recent(sensors.scan.latest)];
  const pose = odometry && poseOf(odometry);
  const baseFromLidar = scan && sensors.tf.tree.lookup(ros.base_frame, scan.header.frame_id).transform;
  const points = (scan && baseFromLidar && viewOf(scan, baseFromLidar)?.points) ?? [];
  const step = Math.ceil(points.length / MAX_SCAN_POINTS);
  return {
    pose: pose && { xM: pose.x, yM: pose.y, yawRad: pose.yaw },
    scanXyM: points.filter((_, index) => index % step === 0).flat(),
    pathXyM: sensors.trail.xy,
  };
}
