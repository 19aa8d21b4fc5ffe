import type { Settings } from "@robot-control/config";
import { connectRos, type Ros } from "@robot-control/ros";
import type { Parts } from "./parts.ts";

export async function joinRos(nodeName: string, { ros }: Settings, parts: Parts): Promise<Ros> {
  return parts.add("ros", await connectRos({ nodeName, domainId: ros.domain_id, useSimTime: ros.use_sim_time }));
}
