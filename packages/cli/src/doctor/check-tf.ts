import type { Settings } from "@robot-control/config";
import type { TransformTree } from "@robot-control/geometry";
import type { Ros } from "@robot-control/ros";
import { type Finding, fail, ok } from "./finding.ts";
import { publishedAs } from "./graph.ts";
import type { Cast } from "./roles.ts";

/** A robot in a namespace may have its tf there too. */
export function findTfTopics(
  ros: Ros,
  { ros: named }: Settings,
): { topic: string; staticTopic: string; findings: Finding[] } {
  const published = publishedAs(ros, ["tf2_msgs/msg/TFMessage"]);
  const findings: Finding[] = [];
  const choose = (key: "tf_topic" | "tf_static_topic", ending: string): string => {
    const other = published.find((topic) => topic.endsWith(ending));
    if (!other || ros.publishersOf(named[key]).length > 0) return named[key];
    const finding = fail(
      "tf",
      `${named[key]} is absent. The robot has it under another name, ${other}.`,
      `Set ros.${key} to ${other}.`,
    );
    findings.push({ ...finding, settings: { ros: { [key]: other } } });
    return other;
  };
  return { topic: choose("tf_topic", "/tf"), staticTopic: choose("tf_static_topic", "/tf_static"), findings };
}

/** The chains that the services look up: from the base to the camera and the lidar, and from colour to depth. */
export function checkTf(tree: TransformTree, settings: Settings, cast: Cast): Finding[] {
  const [color, depth, lidar] = [cast.color, cast.depth, cast.scan].map((heard) => heard?.last?.header.frame_id);
  const findings: Finding[] = [];
  let base = settings.ros.base_frame;
  const odometry = cast.odometry?.last;
  const wheels = odometry && "child_frame_id" in odometry ? odometry.child_frame_id : "";
  const joinsASensor = (frame: string): boolean =>
    [color, lidar].some((sensor) => sensor && tree.lookup(frame, sensor).transform);
  if (wheels && !joinsASensor(base) && joinsASensor(wheels)) {
    const finding = fail(
      "tf",
      `No sensor is joined to "${base}". The robot calls its base "${wheels}".`,
      `Set ros.base_frame to ${wheels}.`,
    );
    findings.push({ ...finding, settings: { ros: { base_frame: wheels } } });
    base = wheels;
  }

  function checkChain(what: string, target: string, source: string, cure: string): void {
    const lookup = tree.lookup(target, source);
    if (lookup.problem) findings.push(fail("tf", `The ${what}'s place is unknown, as ${lookup.detail}.`, cure));
    else
      findings.push(
        ok(
          "tf",
          `The ${what} is at (${lookup.transform.translation.map((part) => part.toFixed(2)).join(", ")}) m in ${target}.`,
        ),
      );
  }
  const publisherCure = "Start the robot's state publisher, or a static_transform_publisher for the missing link";
  const { mount_xyz_m, depth_is_registered } = settings.camera;
  if (color !== undefined && depth !== undefined) {
    if (!mount_xyz_m)
      checkChain("camera", base, color, `${publisherCure}; or set camera.mount_xyz_m and camera.mount_rpy_deg.`);
    if (depth !== color && !depth_is_registered) {
      checkChain(
        "depth camera",
        color,
        depth,
        "Turn on the driver's tf; or, if it aligns depth to colour, set camera.depth_is_registered.",
      );
    }
  }
  if (lidar !== undefined) checkChain("lidar", base, lidar, `${publisherCure}.`);
  return findings;
}
