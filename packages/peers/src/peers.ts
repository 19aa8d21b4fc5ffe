import { type ContractOf, GRPC_SERVICES, type GrpcKey, type Logger, type Settings } from "@robot-control/config";
import { Peer } from "./peer.ts";
import { VisionPeer } from "./vision-peer.ts";

export type Peers = { [Key in Exclude<GrpcKey, "vision">]: Peer<ContractOf<Key>> } & { vision: VisionPeer };

/** Where each service is, or why this run has none. One that is left out is still starting. */
export type Directory = Partial<Record<GrpcKey, { address?: string | undefined; offReason?: string | undefined }>>;

export const createPeers = (grpc: Settings["grpc"], log: Logger): Peers =>
  Object.fromEntries(
    GRPC_SERVICES.map(({ name, grpc: { key, contract } }) => [
      key,
      key === "vision" ? new VisionPeer(grpc, log) : new Peer(name, contract, grpc),
    ]),
  ) as Peers;

export const allOf = (peers: Peers): Peer[] => Object.values(peers) as Peer[];

export const directoryIn = ({ grpc }: Settings): Directory =>
  Object.fromEntries(GRPC_SERVICES.map(({ grpc: { key } }) => [key, { address: grpc[`${key}_address`] }]));

export const directoryOf = (peers: Peers): Directory =>
  Object.fromEntries(Object.entries(peers).map(([key, { address, offReason }]) => [key, { address, offReason }]));

export function dialAll(peers: Peers, directory: Directory): void {
  for (const [key, { address, offReason }] of Object.entries(directory)) {
    const peer = peers[key as GrpcKey];
    if (address && address !== peer.address) peer.dial(address);
    if (offReason) peer.turnOff(offReason);
  }
}

/** Tells of the services' addresses, now and after each change. */
export type DirectoryWatch = (listener: (directory: Directory) => void) => void;

/** For a service that calls some others. Without a watch, the settings have their addresses. */
export function openPeers(keys: readonly GrpcKey[], settings: Settings, log: Logger, watch?: DirectoryWatch): Peers {
  const peers = createPeers({ ...settings.grpc, ...(!keys.includes("vision") && { vision_replicas: [] }) }, log);
  const dial = (directory: Directory): void =>
    dialAll(peers, Object.fromEntries(keys.map((key) => [key, directory[key] ?? {}])));
  if (watch) watch(dial);
  else dial(directoryIn(settings));
  return peers;
}

/** Why the tools cannot all be called yet. Empty once they can. */
export async function readinessProblems(peers: Peers): Promise<string[]> {
  const expected = allOf(peers).filter((peer) => !peer.offReason);
  const checks = await Promise.allSettled(expected.map((peer) => peer.checkHealth()));
  return checks.flatMap((check) => (check.status === "rejected" ? (check.reason as Error).message : []));
}
