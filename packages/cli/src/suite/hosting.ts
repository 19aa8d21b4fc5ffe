import { GRPC_SERVICES, type ProcessName, type ServiceName, type Settings } from "@robot-control/config";
import type { RunningMcp } from "@robot-control/mcp";
import { allOf, dialAll, directoryOf } from "@robot-control/peers";
import type { Child, Duty } from "./child.ts";

export const servicesIn = (process: ProcessName): typeof GRPC_SERVICES =>
  GRPC_SERVICES.filter((service) => service.process === process);

export function turnOffCamera({ peers }: RunningMcp): void {
  for (const { grpc } of servicesIn("perception")) {
    peers[grpc.key].turnOff("The robot was started with --no-camera, so it cannot see. It can still drive.");
  }
}

/** A set-up that was written for the first release starts none of these, so `serve mcp` does. */
export const hostedServices = ({ grpc }: Settings): ServiceName[] =>
  servicesIn("tasks").flatMap(({ name, grpc: { key } }) => (grpc[`${key}_address`] ? [] : name));

/** Starts the services that compose others, and keeps them told where those are. */
export function hostTasks(tasks: Child<"tasks">, { peers }: RunningMcp, duty: Duty<"tasks">): Promise<void> {
  const announce = (): void => tasks.announce(directoryOf(peers));
  for (const peer of allOf(peers)) peer.on("change", announce);
  announce();
  return tasks.start({ ...duty, onReady: (directory) => dialAll(peers, directory) });
}
