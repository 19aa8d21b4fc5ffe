import { setTimeout as sleep } from "node:timers/promises";
import { connectRos, DISCOVERY_MS, type Endpoint, type Ros } from "@robot-control/ros";

export const NODE_NAME = "robot_control_doctor";

const SENSOR_TYPES = /\/(Odometry|LaserScan|Image|CompressedImage)$/;
/** The default, and those of the vendor's robots. Then every other whose ports are safe to use on Linux. */
const LIKELY_DOMAINS = [0, 20, 30, 61];
const OTHER_DOMAINS = Array.from({ length: 102 }, (_, id) => id).filter((id) => !LIKELY_DOMAINS.includes(id));
const DOMAINS_AT_ONCE = 25;

/** Our own services are no sign of a robot, but the simulator is one. */
export const isRobots = ({ node }: Endpoint): boolean =>
  !node.startsWith("robot_control") || node.startsWith("robot_control_sim");

export function publishedAs(ros: Ros, types: readonly string[]): string[] {
  return ros
    .topics()
    .filter((topic) => ros.publishersOf(topic).some((end) => isRobots(end) && types.includes(end.type)));
}

const hasRobot = (ros: Ros): boolean =>
  ros.topics().some((topic) => ros.publishersOf(topic).some((end) => isRobots(end) && SENSOR_TYPES.test(end.type)));

/** Whether this node sees a sensor, once discovery has had its time. */
export async function seesRobot(ros: Ros): Promise<boolean> {
  await sleep(DISCOVERY_MS);
  // A busy computer can be slower still, and a wrong "no" would send its owner after the wrong fault.
  if (!hasRobot(ros)) await sleep(DISCOVERY_MS);
  return hasRobot(ros);
}

/** The first domains, other than one, on which a sensor is published. It only listens. */
export async function domainsWithRobot(except: number): Promise<number[]> {
  const starts = Array.from(
    { length: Math.ceil(OTHER_DOMAINS.length / DOMAINS_AT_ONCE) },
    (_, at) => at * DOMAINS_AT_ONCE,
  );
  for (const batch of [LIKELY_DOMAINS, ...starts.map((start) => OTHER_DOMAINS.slice(start, start + DOMAINS_AT_ONCE))]) {
    const nodes = new Map<number, Ros>();
    try {
      for (const domainId of batch)
        if (domainId !== except) nodes.set(domainId, await connectRos({ nodeName: NODE_NAME, domainId }));
      // Each has its own wait, or a neighbour's robot that is found first would pass for the only one.
      const isSeen = await Promise.all([...nodes.values()].map(seesRobot));
      const found = [...nodes.keys()].filter((_, at) => isSeen[at]);
      if (found.length > 0) return found;
    } finally {
      for (const ros of nodes.values()) await ros.close();
    }
  }
  return [];
}
