import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Environment, type Fleet, until } from "./fleet.ts";

let made = 0;

/** A second network namespace, at the end of a cable that can be cut. Only for use within scripts/isolated. */
export async function farMachine(fleet: Fleet) {
  if (!process.env.ROBOT_TEST_ISOLATED) throw new Error("This changes the network, so it runs only in a namespace.");
  const holder = fleet.spawn(["unshare", "--net", "sh", "-c", "echo Ready && exec cat"]);
  const { pid } = (await holder.ready()).child;
  const prefix = ["nsenter", `--net=/proc/${pid}/ns/net`];
  const subnet = `10.${Number(process.env.VITEST_POOL_ID ?? 0) % 250}.${made++}`;
  const ends = [
    { device: `near${pid}`, ip: `${subnet}.1`, mac: "02:00:00:00:00:01", prefix: [] },
    { device: "far", ip: `${subnet}.2`, mac: "02:00:00:00:00:02", prefix },
  ] as const;
  const ip = (at: readonly string[], args: string): void => {
    const [program, ...rest] = [...at, "ip", ...args.split(" ")];
    execFileSync(program!, rest);
  };
  ip([], `link add near${pid} type veth peer name far netns ${pid}`);
  ip(prefix, "link set lo up");
  for (const end of ends) {
    ip(end.prefix, `address add ${end.ip}/24 dev ${end.device}`);
    ip(end.prefix, `link set ${end.device} address ${end.mac} up`);
  }
  /** Packets for a wrong hardware address vanish, and neither end is told: as when Wi-Fi fades. */
  const aim = (mac?: string): void => {
    for (const [index, end] of ends.entries()) {
      const other = ends[1 - index]!;
      ip(end.prefix, `neighbour replace ${other.ip} lladdr ${mac ?? other.mac} dev ${end.device} nud permanent`);
    }
  };
  await until("the cable is up", () => execFileSync("ip", ["link", "show", ends[0].device]).includes("state UP"));
  return { prefix, ip: ends[1].ip, nearIp: ends[0].ip, cut: () => aim("02:00:00:00:00:ff"), restore: () => aim() };
}

/** Runs `robot_control keys`, and gives each side's settings. */
export async function makeKeys(fleet: Fleet, name = "keys"): Promise<{ caller: Environment; server: Environment }> {
  await fleet.command(`keys ${name}`).succeeded();
  const path = (file: string): string => join(fleet.folder, name, file);
  const [variable, token] = readFileSync(path("token.env"), "utf8").trim().split("=");
  const caller = { [variable!]: token, ROBOT_CONTROL_GRPC_TLS_CERT: path("cert.pem") };
  return { caller, server: { ...caller, ROBOT_CONTROL_GRPC_TLS_KEY: path("key.pem") } };
}
