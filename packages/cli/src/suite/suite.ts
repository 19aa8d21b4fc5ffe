import { join } from "node:path";
import type { Logger, Settings } from "@robot-control/config";
import { type RunningMcp, startMcp } from "@robot-control/mcp";
import { MemoryGraph, type Ros } from "@robot-control/ros";
import type { Sim } from "@robot-control/sim";
import { startTelemetry } from "@robot-control/telemetry";
import { Child } from "./child.ts";
import { joinRos } from "./join-ros.ts";
import { turnOffCamera } from "./no-camera.ts";
import { type Parts, startAll } from "./parts.ts";

export interface SuiteOptions {
  settings: Settings;
  log: Logger;
  sim?: boolean | undefined;
  frames?: string | undefined;
  /** False for `--no-camera`. */
  camera?: boolean | undefined;
}

export interface Suite {
  facade: RunningMcp;
  /** With its ground truth, which is for tests. */
  sim: Sim | undefined;
}

/** Any free port, so that two suites run side by side. */
const listen = "127.0.0.1:0";

async function startSight(
  { settings, log, frames }: SuiteOptions,
  ros: Ros | undefined,
  { peers }: RunningMcp,
  parts: Parts,
): Promise<void> {
  const optionsFor = (service: string) => ({ settings, ros, listen, log: log.child({ service }) });
  const [{ startCamera }, { startPoseResolver }, { startVision }] = await Promise.all([
    import("@robot-control/camera"),
    import("@robot-control/pose-resolver"),
    import("@robot-control/vision"),
  ]);
  // First, so that a wrong --frames path is refused before a model is fetched.
  const cameraAddress = parts.add("services", await startCamera({ ...optionsFor("camera"), frames })).address;
  peers.camera.dial(cameraAddress);
  const pose = parts.add("services", await startPoseResolver({ ...optionsFor("pose-resolver"), cameraAddress }));
  peers.pose.dial(pose.address);
  peers.vision.dial(parts.add("services", await startVision(optionsFor("vision"))).address);
}

/** The watchdog comes first, so that no move is ever without one. */
async function startBaseProcesses({ settings, log }: SuiteOptions, { peers }: RunningMcp, parts: Parts): Promise<void> {
  await parts.add("services", new Child({ name: "watchdog", settings }, log)).start();
  const order = {
    name: "motion",
    settings: { ...settings, grpc: { ...settings.grpc, motion_listen: listen } },
  } as const;
  await parts.add("motion", new Child(order, log, (address) => peers.motion.dial(address!))).start();
}

/** Vision and rendering share the process, and their pauses are no fault of the simulated robot. */
const SIMULATED_PATIENCE_S = 2;

/** A simulated robot is known by its port: its e-stop survives a restart, and is no other robot's. */
function simulatedMotion({ motion, state, ...others }: Settings, url: string): Settings {
  const timeouts = (["watchdog_timeout_s", "odom_timeout_s", "scan_timeout_s"] as const).map((key) => [
    key,
    Math.max(motion[key], SIMULATED_PATIENCE_S),
  ]);
  return {
    ...others,
    motion: { ...motion, ...Object.fromEntries(timeouts) },
    state: { ...state, dir: join(state.dir, `port-${new URL(url).port || 80}`) },
  };
}

async function startSimulatedBase(
  { settings, log }: SuiteOptions,
  graph: MemoryGraph,
  { peers, url }: RunningMcp,
  parts: Parts,
): Promise<Sim> {
  const [{ startSim }, { startMotion }] = await Promise.all([
    import("@robot-control/sim"),
    import("@robot-control/motion"),
  ]);
  const optionsFor = (service: string) => ({
    settings,
    ros: parts.add("ros", graph.node(`robot_control_${service}`)),
    log: log.child({ service }),
  });
  const sim = parts.add("base", await startSim(optionsFor("sim")));
  const motion = await startMotion({ ...optionsFor("motion"), settings: simulatedMotion(settings, url), listen });
  peers.motion.dial(parts.add("motion", motion).address);
  return sim;
}

/** Starts every service, and resolves once the tools can be called. Close `parts` afterwards, also if this fails. */
export async function startSuite(options: SuiteOptions, parts: Parts): Promise<Suite> {
  const { settings, log, frames, camera = true } = options;
  parts.add("telemetry", await startTelemetry(settings.telemetry, "up", log));
  const graph = options.sim ? new MemoryGraph() : undefined;
  let ros: Ros | undefined;
  if (graph) ros = parts.add("ros", graph.node("robot_control"));
  else if (frames === undefined) ros = await joinRos("robot_control", settings, parts);

  const facade = parts.add("facade", await startMcp({ settings, log: log.child({ service: "mcp" }) }));
  if (!camera) turnOffCamera(facade);
  if (!ros) {
    facade.peers.motion.turnOff("There is no base to move: the robot was started with --frames. Use --sim to drive.");
  }
  const sim = graph && (await startSimulatedBase(options, graph, facade, parts));
  await startAll([
    ...(camera ? [startSight(options, ros, facade, parts)] : []),
    ...(ros && !graph ? [startBaseProcesses(options, facade, parts)] : []),
  ]);
  return { facade, sim };
}
