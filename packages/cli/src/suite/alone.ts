import { type Logger, ModelStore, type Settings } from "@robot-control/config";
import { isRosSourced, listenOnUdp, type Ros } from "@robot-control/ros";
import { serverCredentials } from "@robot-control/rpc";
import { startTelemetry } from "@robot-control/telemetry";
import { Child } from "./child.ts";
import { joinRos } from "./join-ros.ts";
import { turnOffCamera } from "./no-camera.ts";
import type { Parts } from "./parts.ts";
import type { ServiceName } from "./service-names.ts";

export interface AloneOptions {
  settings: Settings;
  log: Logger;
  frames?: string | undefined;
  camera?: boolean;
}

/** Refused here, before anything starts, if it is open to the network without a token and TLS. */
function listenAddress({ grpc }: Settings, service: "camera" | "vision" | "pose" | "motion"): string {
  const listen = grpc[`${service}_listen`];
  serverCredentials(listen, grpc);
  return listen;
}

/** Starts one service on real ROS 2, and gives its address if it has one. It loads no other service's code. */
export async function startAlone(
  name: ServiceName,
  { settings, log, frames, camera = true }: AloneOptions,
  parts: Parts,
): Promise<string | undefined> {
  const join = (): Promise<Ros> => joinRos(`robot_control_${name.replace("-", "_")}`, settings, parts);
  const joinIfSourced = async (): Promise<Ros | undefined> => {
    if (isRosSourced()) return join();
    log.info("ROS 2 is not sourced, so this service stays off the ROS graph.");
    return undefined;
  };
  // Images do not fit Linux's usual UDP buffer.
  if (name !== "camera") listenOnUdp();
  const { grpc } = settings;
  parts.add("telemetry", await startTelemetry(settings.telemetry, name, log));

  switch (name) {
    case "camera": {
      const listen = listenAddress(settings, "camera");
      const { startCamera } = await import("@robot-control/camera");
      const ros = frames === undefined ? await join() : undefined;
      return parts.add("services", await startCamera({ settings, log, listen, ros, frames })).address;
    }
    case "vision": {
      const listen = listenAddress(settings, "vision");
      const { startVision } = await import("@robot-control/vision");
      const options = { settings, log, listen, modelStore: new ModelStore(settings.state.dir) };
      return parts.add("services", await startVision({ ...options, ros: await joinIfSourced() })).address;
    }
    case "pose-resolver": {
      const options = { settings, log, listen: listenAddress(settings, "pose"), cameraAddress: grpc.camera_address };
      const { startPoseResolver } = await import("@robot-control/pose-resolver");
      return parts.add("services", await startPoseResolver({ ...options, ros: await joinIfSourced() })).address;
    }
    case "motion": {
      const listen = listenAddress(settings, "motion");
      const { startMotion } = await import("@robot-control/motion");
      return parts.add("motion", await startMotion({ settings, log, listen, ros: await join() })).address;
    }
    case "watchdog": {
      const { startWatchdog } = await import("@robot-control/motion");
      parts.add("services", await startWatchdog({ settings, log, ros: await join() }));
      return undefined;
    }
    case "sim": {
      const simCamera = parts.add("base", new Child("sim-camera", log));
      const { startSim } = await import("@robot-control/sim");
      const sim = parts.add("base", startSim({ settings, log, ros: await join() }));
      await simCamera.start({ settings, options: undefined, answer: sim.scene });
      return undefined;
    }
    case "mcp": {
      const { startMcp } = await import("@robot-control/mcp");
      const facade = parts.add("facade", await startMcp({ settings, log }));
      for (const peer of ["camera", "vision", "pose", "motion"] as const)
        facade.peers[peer].dial(grpc[`${peer}_address`]);
      if (!camera) turnOffCamera(facade);
      return facade.url;
    }
  }
}
