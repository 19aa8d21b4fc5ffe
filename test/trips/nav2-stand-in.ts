import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { until } from "../motion/stack.ts";

interface Order {
  active?: boolean;
  shift_m?: number;
  abort?: number;
  pause?: true;
  goal?: [action: string, x: number, y: number];
  cancel?: true;
}

interface State {
  ready: boolean;
  has_goal: boolean;
  /** How many goals it has had. */
  accepted: number;
}

/** test/robot/nav2.py, as a process. It resolves once that hears the robot. */
export async function startNav2(domainId: string) {
  const child = spawn("python", [join(import.meta.dirname, "../robot/nav2.py")], {
    env: { ...process.env, ROS_DOMAIN_ID: domainId },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  const waiting: ((state: State) => void)[] = [];
  createInterface(child.stdout).on("line", (line) => waiting.shift()?.(JSON.parse(line)));
  const order = (order: Order = {}): Promise<State> => {
    child.stdin.write(`${JSON.stringify(order)}\n`);
    return new Promise((resolve) => waiting.push(resolve));
  };
  await until("the stand-in hears the robot", async () => (await order()).ready);
  return {
    order,
    async kill(): Promise<void> {
      child.kill("SIGKILL");
      await ended;
    },
  };
}

export type Nav2StandIn = Awaited<ReturnType<typeof startNav2>>;
