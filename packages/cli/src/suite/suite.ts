import { join } from "node:path";
import { type Logger, type ProcessName, type Settings, serviceNamed } from "@robot-control/config";
import type { RunningMcp } from "@robot-control/mcp";
import { dialAll } from "@robot-control/peers";
import { MemoryGraph } from "@robot-control/ros";
import type { Sim } from "@robot-control/sim";
import { startTelemetry } from "@robot-control/telemetry";
import { ANY_PORT } from "./any-port.ts";
import { Child } from "./child.ts";
import { hostTasks, servicesIn, turnOffCamera } from "./hosting.ts";
import { type Parts, startAll } from "./parts.ts";
import { answerFrom } from "./sim-link.ts";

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

/** The watchdog comes first, so that no move is ever without one. */
async function startBaseProcesses({ settings, log }: SuiteOptions, { peers }: RunningMcp, parts: Parts): Promise<void> {
  const [watchdog, motion] = [
    parts.add("services", new Child("watchdog", log)),
    parts.add("motion", new Child("motion", log)),
  ];
  await watchdog.start({ settings, options: undefined });
  await motion.start({
    settings: { ...settings, grpc: { ...settings.grpc, motion_listen: ANY_PORT } },
    options: undefined,
    onReady: (address) => peers.motion.dial(address),
  });
}

/** The simulated robot pauses with its process, as on a busy computer, and that is no fault of its own. */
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

/** Its places and views lie beside its e-stop, apart from any real robot's. */
function simulatedTasks(settings: Settings, url: string): Settings {
  const { state, ...others } = simulatedMotion(settings, url);
  return { ...others, state: { ...state, dir: join(state.dir, "simulator") } };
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
  const sim = parts.add("base", startSim(optionsFor("sim")));
  const motion = await startMotion({
    ...optionsFor("motion"),
    settings: simulatedMotion(settings, url),
    listen: ANY_PORT,
  });
  peers.motion.dial(parts.add("motion", motion).address);
  return sim;
}

/**
 * Starts every service, and resolves once the tools can be called. Close `parts` afterwards, also if this fails.
 * This process carries stops, so the services that work on images get another.
 */
export async function startSuite(options: SuiteOptions, parts: Parts): Promise<Suite> {
  const { settings, log, frames, camera = true } = options;
  // First, so that the processes load their code side by side.
  const perception = camera ? parts.add("services", new Child("perception", log)) : undefined;
  const tasks = parts.add("services", new Child("tasks", log));
  const { startMcp } = await import("@robot-control/mcp");
  parts.add(
    "telemetry",
    await startTelemetry(settings.telemetry, { name: "up", metricsOffset: serviceNamed("mcp").metricsOffset }, log),
  );
  const facade = parts.add("facade", await startMcp({ settings, log: log.child({ service: "mcp" }) }));
  if (!camera) turnOffCamera(facade);
  const isOnRos = !options.sim && frames === undefined;
  if (!options.sim && !isOnRos) {
    facade.peers.motion.turnOff("There is no base to move: the robot was started with --frames. Use --sim to drive.");
  }
  const graph = options.sim ? new MemoryGraph() : undefined;
  const sim = graph && (await startSimulatedBase(options, graph, facade, parts));
  const namesIn = (process: ProcessName) => servicesIn(process).map(({ name }) => name);
  const answering = () => sim && { answer: answerFrom(sim, parts.add("ros", graph.node("robot_control")), settings) };
  await startAll([
    hostTasks(tasks, facade, {
      settings: sim ? simulatedTasks(settings, facade.url) : settings,
      options: { names: namesIn("tasks"), sim: options.sim, frames },
      ...answering(),
    }),
    perception?.start({
      settings,
      options: { names: namesIn("perception"), sim: options.sim, frames },
      onReady: (directory) => dialAll(facade.peers, directory),
      ...answering(),
    }),
    isOnRos ? startBaseProcesses(options, facade, parts) : undefined,
  ]);
  return { facade, sim };
}
