import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { vi } from "vitest";
import { freePort } from "../support/free-port.ts";
import { PEERS } from "../support/peers.ts";

const TOKEN = "gateway-token-for-tests";

/** The real OpenClaw, in a home of its own, with everything that would reach for the network turned off. */
export async function createOpenClaw(modelUrl: string) {
  const home = mkdtempSync(join(tmpdir(), "openclaw-"));
  const port = await freePort();
  const env = {
    HOME: home,
    TMPDIR: home,
    PATH: `${PEERS.nodeFolder}:/usr/bin:/bin`,
    NO_COLOR: "1",
    OPENCLAW_NO_AUTO_UPDATE: "1",
    OPENCLAW_DISABLE_BONJOUR: "1",
    OPENCLAW_OFFLINE: "1",
    DO_NOT_TRACK: "1",
  };
  const model = { id: "model", name: "Scripted", input: ["text", "image"], contextWindow: 200_000 };
  const config = {
    gateway: {
      mode: "local",
      bind: "loopback",
      port,
      auth: { mode: "token", token: TOKEN },
      http: { endpoints: { chatCompletions: { enabled: true } } },
    },
    logging: { file: join(home, "openclaw.log") },
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    discovery: { mdns: { mode: "off" } },
    browser: { enabled: false },
    cron: { enabled: false },
    models: {
      catalogRefresh: { enabled: false },
      providers: { scripted: { baseUrl: modelUrl, apiKey: "none", api: "openai-completions", models: [model] } },
    },
    agents: { defaults: { model: { primary: "scripted/model" }, heartbeat: { every: "0m" } } },
    tools: { profile: "coding" },
    plugins: {
      allow: ["test-channels"],
      load: { paths: [join(import.meta.dirname, "test-channels")] },
      slots: { memory: "none" },
    },
  };
  mkdirSync(join(home, ".openclaw"));
  writeFileSync(join(home, ".openclaw/openclaw.json"), JSON.stringify(config));

  let gateway: ChildProcess | undefined;
  let log = "";
  const post = (path: string, body: object, headers: object = {}, signal?: AbortSignal) =>
    fetch(`http://127.0.0.1:${port}${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
      signal,
    });

  return {
    home,
    log: () => log,
    run: async (...args: string[]) => (await promisify(execFile)(PEERS.openclaw, args, { env, cwd: home })).stdout,
    async startGateway() {
      gateway = spawn(PEERS.openclaw, ["gateway", "run"], { env, cwd: home, detached: true });
      for (const stream of [gateway.stdout!, gateway.stderr!]) stream.on("data", (chunk) => (log += chunk));
      const isReady = async () => {
        if (gateway!.exitCode !== null) throw new Error("ended");
        return (await fetch(`http://127.0.0.1:${port}/readyz`).catch(() => undefined))?.ok;
      };
      await vi.waitUntil(isReady, { timeout: 180_000, interval: 250 }).catch(() => {
        throw new Error(`The gateway did not get ready:\n${log}`);
      });
    },
    /** One agent turn through the gateway's HTTP API, which saves the seconds that the command takes to start. */
    async turn(message: string, { session = randomUUID(), signal }: { session?: string; signal?: AbortSignal } = {}) {
      const body = { model: "openclaw", user: session, messages: [{ role: "user", content: message }] };
      const response = await post("/v1/chat/completions", body, {}, signal);
      if (!response.ok) throw new Error(`${await response.text()}\n${log}`);
    },
    /** A tool call with no model. */
    async invoke(tool: string, args: object = {}, headers: object = {}) {
      const response = await post("/tools/invoke", { tool, args }, headers);
      return {
        status: response.status,
        ...((await response.json()) as { result?: { content: object[]; details: object } }),
      };
    },
    sends(): { channel: string; to: string; picture: string }[] {
      const file = join(home, "sends.jsonl");
      const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line));
    },
    async close() {
      if (gateway?.exitCode === null) {
        // The whole group, as the launcher runs the gateway in a child.
        process.kill(-gateway.pid!, "SIGKILL");
        await once(gateway, "exit");
      }
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
