import { isLoopback, type LoadedSettings, recordedMotion } from "@robot-control/config";
import { MotionService } from "@robot-control/contracts/motion";
import { connect, RpcError, Status } from "@robot-control/rpc";
import type { Endpoint, EstopState } from "@robot-control/tools/endpoint";
import { settingsFrom } from "../options.ts";
import { EstopFailure } from "./failure.ts";

const TIMEOUT_MS = 3000;
const REFUSALS = [Status.FAILED_PRECONDITION, Status.PERMISSION_DENIED, Status.UNAUTHENTICATED];

export interface MotionOrder {
  endpoint: Endpoint;
  release: boolean;
  /** True if `--url` named the robot, which the settings then need not be about. */
  isNamed: boolean;
  config: string | undefined;
  /** True while the facade may yet answer, so that the settings are no reason to dial. */
  needsRecord?: boolean;
}

/** Several robots can run on one machine, so an address counts only if something ties it to the facade's port. */
function ownMotion({ settings, sources }: LoadedSettings, port: number, order: MotionOrder): string | undefined {
  const isOwnPort = port === settings.mcp.port;
  const isOnlyMotionSet = "grpc.motion_address" in sources && !("mcp.port" in sources);
  // A release of the wrong robot does harm, so it takes more.
  const settingsApply = order.release ? isOwnPort && !order.isNamed : isOwnPort || isOnlyMotionSet;
  return (
    recordedMotion(settings.state.dir, port) ??
    (settingsApply && !order.needsRecord ? settings.grpc.motion_address : undefined)
  );
}

/** The way round a facade that does not answer. */
export async function throughMotion(order: MotionOrder): Promise<EstopState> {
  const { endpoint, release, config } = order;
  const { hostname, protocol } = endpoint.url;
  if (!isLoopback(hostname))
    throw new EstopFailure("unsent", "On the robot itself, this command also tries its motion service.");
  const loaded = await settingsFrom({ config });
  const { grpc, state } = loaded.settings;
  const port = Number(endpoint.url.port || (protocol === "https:" ? 443 : 80));
  const address = ownMotion(loaded, port, order);
  if (!address) {
    throw new EstopFailure(
      "unsent",
      `${state.dir} knows no motion service of a robot on port ${port}, so none was tried. Check --url, and give the robot's settings with --config.`,
    );
  }

  const motion = connect(MotionService, address, grpc);
  const ask = (token: string | undefined) => motion.setEstop({ release }, { timeoutMs: TIMEOUT_MS, token });
  try {
    // The given token may be the operator's, which only it can stand for, or the agent's where grpc.token differs.
    return await ask(endpoint.token).catch((error: RpcError) => {
      if (error.code === Status.UNAUTHENTICATED && grpc.token) return ask(grpc.token);
      throw error;
    });
  } catch (error) {
    if (error instanceof RpcError && REFUSALS.includes(error.code)) throw new EstopFailure("refused", error.message);
    throw new EstopFailure(
      "unknown",
      `The motion service at ${address} did not take it either: ${(error as Error).message}`,
    );
  } finally {
    motion.close();
  }
}
