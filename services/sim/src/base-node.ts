import type { Settings } from "@robot-control/config";
import type { PlanarPose } from "@robot-control/geometry";
import type { Ros } from "@robot-control/ros";
import { type BaseOptions, SimulatedBase } from "./base/base.ts";
import { shapeOf } from "./base/robot-shape.ts";
import type { DeviceOptions } from "./devices/device.ts";
import { closeDevices, type Devices, startDevices } from "./devices/table.ts";
import type { World } from "./world.ts";

export interface BaseNodeOptions extends DeviceOptions {
  readonly ros: Ros;
  readonly settings: Settings;
  readonly world: World;
  readonly base?: Omit<BaseOptions, "world">;
}

export interface BaseNode {
  /** Ground truth at this instant, in the world. */
  truePose(): PlanarPose;
  readonly model: SimulatedBase;
  readonly devices: Devices;
  /** Puts the base among other things, as when somebody steps into its way. */
  setWorld(world: World): void;
  close(): void;
}

/** Runs the simulated body in real time, with the devices that share its process. */
export function startBaseNode({ ros, settings, world, base, ...options }: BaseNodeOptions): BaseNode {
  const model = new SimulatedBase({ ...shapeOf(settings.motion), ...base, world });
  const startMs = performance.now();
  const body = (): SimulatedBase => {
    model.advanceTo((performance.now() - startMs) / 1000);
    return model;
  };
  const devices = startDevices("base", { ros, settings, options, seed: base?.seed, body, world: () => world }, options);
  return {
    model,
    devices,
    truePose: () => body().pose,
    setWorld(next) {
      world = next;
      body().setWorld(next);
    },
    close: () => void closeDevices(devices),
  };
}
