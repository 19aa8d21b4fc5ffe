import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describeNeeding } from "./needs.ts";

const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "robot-control/peers");

/** What scripts/install-peers installs. */
export const PEERS = {
  nodeFolder: join(folder, "node/bin"),
  node: join(folder, "node/bin/node"),
  python: join(folder, "python/bin/python"),
  grpcPython: join(folder, "grpc/bin/python"),
  compose: join(folder, "compose/bin/docker-compose"),
  openclaw: join(folder, "openclaw/node_modules/.bin/openclaw"),
  conformance: join(folder, "conformance/node_modules/.bin/conformance"),
};

const isInstalled = (name: string) => existsSync(join(folder, `${name}.done`));

export const hasEspeak = (process.env.PATH ?? "").split(":").some((path) => existsSync(join(path, "espeak-ng")));

export const describeWithEspeak = describeNeeding(hasEspeak, "This needs espeak-ng. Run scripts/install-peers.");

export const describeWithPeer = (name: "python" | "conformance" | "grpc") =>
  describeNeeding(isInstalled(name), "This needs outside MCP clients. Run scripts/install-peers.");

export const describeWithOpenClaw = describeNeeding(
  isInstalled("openclaw") && Boolean(process.env.ROBOT_TEST_ISOLATED),
  "This needs OpenClaw in a network namespace. Run scripts/install-peers, and then npm test, on Linux where `unshare --net` works.",
);
