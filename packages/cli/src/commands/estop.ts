import { authorization, connectionProblem, type Endpoint } from "@robot-control/tools/endpoint";
import type { Command } from "commander";
import { type ClientFlags, endpointFrom, settingsFrom, withClientFlags } from "../options.ts";

type Flags = ClientFlags & { release?: boolean; config?: string };

const TIMEOUT_MS = 3000;

async function throughFacade(endpoint: Endpoint, release: boolean): Promise<boolean> {
  try {
    const url = new URL(release ? "estop/release" : "estop", endpoint.url.href.replace(/\/$/, ""));
    const headers = authorization(endpoint);
    const response = await fetch(url, { method: "POST", headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const { estop, error } = (await response.json()) as { estop?: boolean; error?: { message: string } };
    if (estop !== undefined) return estop;
    throw Object.assign(new Error(error?.message ?? `HTTP ${response.status}`), { code: response.status });
  } catch (error) {
    throw new Error(connectionProblem(endpoint, error));
  }
}

async function throughMotion({ token }: Endpoint, release: boolean, config: string | undefined): Promise<boolean> {
  const [{ settings }, { connect }, { MotionService }] = await Promise.all([
    settingsFrom({ config }),
    import("@robot-control/rpc"),
    import("@robot-control/contracts/motion"),
  ]);
  const { motion_address: address } = settings.grpc;
  const motion = connect(MotionService, address, { ...settings.grpc, token: settings.grpc.token ?? token });
  try {
    return (await motion.setEstop({ release }, { timeoutMs: TIMEOUT_MS })).estop;
  } catch (error) {
    throw new Error(`The motion service at ${address} did not take it either: ${(error as Error).message}`);
  } finally {
    motion.close();
  }
}

async function run({ release = false, config, ...flags }: Flags): Promise<void> {
  const endpoint = endpointFrom(flags);
  const isLatched = await throughFacade(endpoint, release)
    .catch((error: Error) => {
      // For a robot elsewhere, the motion service on this machine would be the wrong one.
      if (!["127.0.0.1", "localhost", "[::1]"].includes(endpoint.url.hostname)) throw error;
      console.error(error.message);
      return throughMotion(endpoint, release, config);
    })
    .catch(({ message }: Error) => {
      const verdict = release ? "The e-stop was not released." : "THE E-STOP IS NOT CONFIRMED. Use the power switch.";
      throw new Error(`${message}\n${verdict}`);
    });
  if (isLatched === release) throw new Error(`The e-stop is still ${isLatched ? "latched" : "released"}.`);
  console.log(
    isLatched ? "The e-stop is latched. To release it: robot_control estop --release" : "The e-stop is released.",
  );
}

export function addEstop(program: Command): void {
  withClientFlags(program.command("estop"))
    .description("stop the base, and refuse every move until released")
    .option("--release", "allow moves again")
    .option("--config <file>", "a settings file, for the motion service's address if the facade is down")
    .action(run);
}
