import type { Logger } from "@robot-control/config";
import { type BaseNode, type BaseNodeOptions, startBaseNode } from "./base/base-node.ts";
import { startCameraNode } from "./camera/camera-node.ts";
import { DEFAULT_LENS, type Lens } from "./camera/lens.ts";
import { DEFAULT_WORLD } from "./default-world.ts";
import type { World } from "./world.ts";

export interface SimOptions extends Omit<BaseNodeOptions, "world"> {
  readonly log: Logger;
  readonly world?: World;
  readonly lens?: Lens;
}

/** The running robot. Its ground truth is for tests: services see only its topics. */
export interface Sim extends Omit<BaseNode, "close"> {
  readonly world: World;
  readonly lens: Lens;
  close(): Promise<void>;
}

/** Puts a whole simulated robot on a ROS graph, real or in memory. */
export async function startSim({
  log,
  world = DEFAULT_WORLD,
  lens = DEFAULT_LENS,
  ...options
}: SimOptions): Promise<Sim> {
  const base = startBaseNode({ ...options, world });
  const camera = startCameraNode({ ...options, lens, scene: () => ({ world, pose: base.truePose() }) });
  log.debug({ seed: options.settings.sim.seed }, "The simulated robot is running.");
  return {
    ...base,
    lens,
    get world() {
      return world;
    },
    setWorld(next) {
      world = next;
      base.setWorld(next);
    },
    async close() {
      await camera.close();
      base.close();
    },
  };
}
