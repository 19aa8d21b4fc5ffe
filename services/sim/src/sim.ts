import type { Logger } from "@robot-control/config";
import { type BaseNode, type BaseNodeOptions, startBaseNode } from "./base-node.ts";
import { DEFAULT_LENS, type Lens } from "./camera/lens.ts";
import { DEFAULT_WORLD } from "./default-world.ts";
import type { Hosts, Scene } from "./devices/device.ts";
import { closeDevices, startDevices } from "./devices/table.ts";
import type { World } from "./world.ts";

export interface SimOptions extends Omit<BaseNodeOptions, "world"> {
  readonly log: Logger;
  readonly world?: World;
}

/** The running robot. Its ground truth is for tests: services see only its topics. */
export interface Sim extends BaseNode {
  readonly world: World;
  readonly lens: Lens;
  /** What there is for the camera to see at this instant. */
  scene(): Scene;
}

/** Puts a simulated robot on a ROS graph, real or in memory. Its camera is `startSimCamera`, for another thread. */
export function startSim({ log, world = DEFAULT_WORLD, ...options }: SimOptions): Sim {
  const base = startBaseNode({ ...options, world });
  log.debug({ seed: options.settings.sim.seed }, "The simulated robot is running.");
  return {
    ...base,
    lens: DEFAULT_LENS,
    scene: () => ({ world, pose: base.truePose(), stampS: options.ros.nowS() }),
    get world() {
      return world;
    },
    setWorld(next) {
      world = next;
      base.setWorld(next);
    },
  };
}

export type SimCameraOptions = Hosts["camera"];

/** Starts the devices that work on images. */
export function startSimCamera(host: SimCameraOptions): { close(): Promise<void> } {
  const devices = startDevices("camera", host);
  return { close: () => closeDevices(devices) };
}
