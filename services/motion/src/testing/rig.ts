import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type PartialSettings, settingsWith, silentLogger } from "@robot-control/config";
import { MotionService, type MoveOutcome } from "@robot-control/contracts/motion";
import { MemoryGraph, type Ros, SIMULATOR_TOPIC, type Twist } from "@robot-control/ros";
import { type CallOptions, type Client, connect } from "@robot-control/rpc";
import { type BaseNodeOptions, startBaseNode, type World } from "@robot-control/sim";
import { onTestFinished } from "vitest";
import type { Command, MotionSettings } from "../control/plan.ts";
import { startMotion } from "../main.ts";

export const CALL = { timeoutMs: 40_000 };
export const EMPTY_ROOM: World = { room: { minX: -4, maxX: 4, minY: -4, maxY: 4 }, solids: [] };

/** So that a busy test machine is not taken for a fault. */
const PATIENT: Partial<MotionSettings> = { watchdog_timeout_s: 5, odom_timeout_s: 5, scan_timeout_s: 5 };

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "motion-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const isZero = ({ linear, angular }: Twist): boolean => linear.x === 0 && linear.y === 0 && angular.z === 0;

export async function outcomeOf(
  client: Client<typeof MotionService>,
  command: Command,
  { requestId = "", stopMark = "", ...options }: Partial<CallOptions> & { requestId?: string; stopMark?: string } = {},
): Promise<MoveOutcome> {
  for await (const { event } of client.move({ command, requestId, stopMark }, { ...CALL, ...options })) {
    if (event.case === "outcome") return event.value;
  }
  throw new Error("The stream ended without an outcome.");
}

/** An in-memory graph on which a test starts what it needs. All of it ends with the test. */
export function newRig(motion: Partial<MotionSettings> = {}, others: PartialSettings = {}) {
  const graph = new MemoryGraph();
  const settings = settingsWith({ state: { dir: temporaryFolder() }, ...others, motion: { ...PATIENT, ...motion } });
  /** Every velocity that the base was sent. */
  const sent: Twist[] = [];

  function startBase(options: Partial<BaseNodeOptions> & { isReal?: boolean } = {}) {
    const node = options.ros ?? graph.node("base");
    const ros: Ros = {
      ...node,
      advertise: (type, topic, qos) =>
        node.advertise(type, topic === SIMULATOR_TOPIC && options.isReal ? "/x" : topic, qos),
      subscribe: (type, topic, qos, onMessage) =>
        node.subscribe(type, topic, qos, (message) => {
          sent.push("twist" in message ? (message.twist as Twist) : (message as Twist));
          onMessage(message);
        }),
    };
    const base = startBaseNode({ settings, world: EMPTY_ROOM, base: { odometryNoise: 0 }, ...options, ros });
    onTestFinished(() => base.close());
    return base;
  }

  async function startService(ros = graph.node("motion")) {
    const service = await startMotion({ settings, ros, log: silentLogger, listen: "127.0.0.1:0" });
    const client = connect(MotionService, service.address);
    let closing: Promise<void> | undefined;
    const close = (): Promise<void> => (closing ??= service.close().finally(() => client.close()));
    onTestFinished(close);
    const move = (command: Command, options?: Parameters<typeof outcomeOf>[2]) => outcomeOf(client, command, options);
    return { client, move, close };
  }

  return { graph, settings, sent, startBase, startService };
}

/** A service on a simulated base. */
export async function startRig(
  motion: Partial<MotionSettings> = {},
  baseOptions: Parameters<Rig["startBase"]>[0] = {},
) {
  const rig = newRig(motion);
  const base = rig.startBase(baseOptions);
  return { ...rig, base, ...(await rig.startService()) };
}

type Rig = ReturnType<typeof newRig>;
