// What a build offers to programs, read from outside. To record a release: run this with its built checkout.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

/** Each is one thing that a program may rely on, such as "tool Move input.distance: number". */
export type Facts = string[];

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
}

const ROUTES = [
  "GET /",
  "GET /readyz",
  "GET /frame",
  "GET /mcp",
  "DELETE /mcp",
  "DELETE /mcp/",
  "POST /estop",
  "POST /estop/release",
  "GET /console/setup",
  "GET /console/pulse",
  "GET /console/status",
  "GET /console/model",
];

function factsOf(schema: Schema, path: string): Facts {
  const { type = [], enum: options = [], properties = {}, additionalProperties: values, items, anyOf = [] } = schema;
  return [
    ...[type].flat().map((it) => `${path}: ${it}`),
    ...options.map((it) => `${path} may be ${it}`),
    ...Object.entries(properties).flatMap(([name, inner]) => [
      ...factsOf(inner, `${path}.${name}`),
      ...(schema.required?.includes(name)
        ? [`${path}.${name} is ${path.includes(" input") ? "needed" : "always there"}`]
        : []),
    ]),
    ...[items, values].flatMap((inner) => (typeof inner === "object" ? factsOf(inner, `${path}[]`) : [])),
    ...anyOf.flatMap((inner) => factsOf(inner, path)),
  ];
}

async function served(url: string): Promise<Facts> {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const listed = await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
  const { result } = (await listed.json()) as {
    result: { tools: { name: string; inputSchema: Schema; outputSchema: Schema }[] };
  };
  const facts = result.tools.flatMap(({ name, inputSchema, outputSchema }) => [
    ...factsOf(inputSchema, `tool ${name} input`),
    ...factsOf(outputSchema, `tool ${name} result`),
  ]);
  for (const route of ROUTES) {
    const [method, path] = route.split(" ") as [string, string];
    const response = await fetch(new URL(path, url), { method });
    const isJson = response.ok && response.headers.get("content-type")?.includes("json");
    const fields = Object.keys(isJson ? ((await response.json()) as object) : {});
    facts.push(`route ${route} gives ${response.status}`, ...fields.map((field) => `route ${route} has ${field}`));
  }
  return facts;
}

export async function interfaceOf(checkout: string): Promise<Facts> {
  const command = join(checkout, "packages/cli/bin/robot_control.js");
  const folder = await mkdtemp(join(tmpdir(), "interface-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("ROBOT_CONTROL_"));
  const env = {
    ...Object.fromEntries(inherited),
    ROBOT_CONTROL_STATE_DIR: folder,
    ROBOT_CONTROL_VISION_DETECTOR: "none",
  };
  const run = async (...args: string[]) =>
    (await promisify(execFile)(process.execPath, [command, ...args], { env })).stdout;

  const facts = Object.keys(JSON.parse(await run("settings", "--json"))).map((name) => `setting ${name}`);
  for (const [, name] of (await run("--help")).split("Commands:")[1]!.matchAll(/^ {2}([a-z-]+)/gm)) {
    if (name === "help") continue;
    const flags = [...(await run(name!, "--help")).matchAll(/^ {2}(?:-\w, )?(--[\w-]+)( [<[])?/gm)];
    facts.push(...flags.map(([, flag, value]) => `command ${name} takes ${flag}${value ? " VALUE" : ""}`));
  }
  const args = [command, "up", "--sim", "--tts", "--port", "0"];
  const up = spawn(process.execPath, args, {
    env: { ...env, ROBOT_CONTROL_TTS_COMMAND: "true" },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(up, "close");
  try {
    for await (const line of createInterface(up.stdout)) {
      if (line.startsWith("Ready at "))
        return [...new Set([...facts, ...(await served(line.slice("Ready at ".length)))])];
    }
    throw new Error(`${args.join(" ")} ended before it was ready.`);
  } finally {
    up.kill();
    await ended;
    await rm(folder, { recursive: true });
  }
}

if (process.argv[1] === import.meta.filename) console.log((await interfaceOf(process.argv[2]!)).join("\n"));
