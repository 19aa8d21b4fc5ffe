import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile, realpath } from "node:fs/promises";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { type Settings, withoutBrackets } from "@robot-control/config";
import { type Finding, fail, ok, warn } from "./finding.ts";

const VENDOR_LAUNCH = /\b(mcp_service|openclaw_service)\.launch\.py\b/;

/** Why an address cannot be listened on, if it cannot. */
async function listenProblem(host: string, port: number): Promise<string | undefined> {
  const server = createServer();
  try {
    await once(server.listen(port, withoutBrackets(host)), "listening");
    await once(server.close(), "close");
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  }
}

async function isOurs(host: string, port: number): Promise<boolean> {
  const dialled = ["0.0.0.0", "::"].includes(host)
    ? "127.0.0.1"
    : host.includes(":")
      ? `[${withoutBrackets(host)}]`
      : host;
  return fetch(`http://${dialled}:${port}/readyz`, { signal: AbortSignal.timeout(5000) })
    .then((response) => response.json() as Promise<{ ready?: unknown }>)
    .then(
      ({ ready }) => typeof ready === "boolean",
      () => false,
    );
}

export async function checkPorts({ mcp: { host, port }, grpc }: Settings): Promise<Finding[]> {
  const problem = await listenProblem(host, port);
  if (problem === "EADDRINUSE" && (await isOurs(host, port)))
    return [ok("ports", `robot-control is running on port ${port}.`)];
  const findings = [
    !problem
      ? ok("ports", `Port ${port} is free.`)
      : problem === "EADDRINUSE"
        ? fail(
            "ports",
            `Another program has port ${port}. The vendor's MCP service takes 8000.`,
            "Stop it, or set mcp.port.",
          )
        : fail(
            "ports",
            `This machine cannot listen on ${host} port ${port} (${problem}).`,
            "Check mcp.host and mcp.port.",
          ),
  ];
  for (const key of ["camera_listen", "vision_listen", "pose_listen", "motion_listen"] as const) {
    const [, grpcHost, grpcPort] = /^(.*):(\d+)$/.exec(grpc[key])!;
    if (await listenProblem(grpcHost!, Number(grpcPort))) {
      findings.push(
        warn(
          "ports",
          `${grpc[key]} is not free. \`serve\` and compose need it; \`up\` does not.`,
          `Unless that is the service itself, set grpc.${key}.`,
        ),
      );
    }
  }
  return findings;
}

async function vendorProcess(): Promise<string | undefined> {
  for (const pid of (await readdir("/proc").catch(() => [])).filter((name) => /^\d+$/.test(name))) {
    const launch = VENDOR_LAUNCH.exec(await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => ""));
    if (launch) return `${launch[0]}, process ${pid}`;
  }
  return undefined;
}

/** The vendor's command has our name, and is a Python script. */
async function vendorCommand(): Promise<string | undefined> {
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "robot_control"));
  for (const path of paths.filter(existsSync)) {
    if (/^#!.*python/.test(await readFile(path, "latin1").catch(() => ""))) return realpath(path);
  }
  return undefined;
}

export async function checkVendor(): Promise<Finding[]> {
  const [running, command] = [await vendorProcess(), await vendorCommand()];
  const findings = [
    running &&
      warn(
        "vendor",
        `The vendor's service is running (${running}). It can drive the base too, and our Stop does not stop it.`,
        "Stop it, and start only its camera and base drivers. docs/moving-from-the-vendor.md has the steps.",
      ),
    command &&
      warn(
        "vendor",
        `The vendor's own robot_control is on the PATH, at ${command}.`,
        "Call ours as `npx robot_control`, or put it first on the PATH.",
      ),
  ].filter((finding): finding is Finding => Boolean(finding));
  return findings.length > 0 ? findings : [ok("vendor", "Neither the vendor's service nor its command is in the way.")];
}
