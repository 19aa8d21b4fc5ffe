import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../usage-error.ts";

/** The default of `grpc.tls_name`. Callers trust this one certificate, so it needs no address, and a new one breaks nothing. */
const NAME = "robot-control";
const LIFETIME_MS = 20 * 365 * 24 * 3600 * 1000;

async function makeFiles(): Promise<Record<string, [text: string, mode: number]>> {
  const { generate } = await import("selfsigned");
  const pems = await generate([{ name: "commonName", value: NAME }], {
    keyType: "ec",
    algorithm: "sha256",
    // A robot with no clock battery starts in 1970.
    notBeforeDate: new Date(0),
    notAfterDate: new Date(Date.now() + LIFETIME_MS),
    extensions: [{ name: "subjectAltName", altNames: [{ type: 2, value: NAME }] }],
  });
  return {
    "cert.pem": [`${pems.cert.trim()}\n`, 0o644],
    "key.pem": [`${pems.private.trim()}\n`, 0o600],
    "token.env": [`ROBOT_CONTROL_GRPC_TOKEN=${randomBytes(24).toString("hex")}\n`, 0o600],
  };
}

async function run(folder: string): Promise<void> {
  const files = Object.entries(await makeFiles());
  const taken = files.map(([name]) => join(folder, name)).filter(existsSync);
  if (taken.length > 0) {
    throw new UsageError(
      `Robots may depend on the keys that are there. Delete ${taken.join(", ")}, or name another folder.`,
    );
  }
  mkdirSync(folder, { recursive: true });
  for (const [name, [text, mode]] of files) writeFileSync(join(folder, name), text, { mode, flag: "wx" });
  console.log(
    [
      `In ${folder}:`,
      "  cert.pem   for both machines, as grpc.tls_cert",
      "  key.pem    for the one that serves, as grpc.tls_key. Keep it there.",
      "  token.env  for both machines: a line for their environment, or their .env file",
    ].join("\n"),
  );
}

export function addKeys(program: Command): void {
  program
    .command("keys")
    .description("make a certificate and a token, for gRPC between machines")
    .argument("[folder]", "where to write them", "keys")
    .action(run);
}
