import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Fleet, Member } from "../scale/fleet.ts";
import { PEERS } from "../support/peers.ts";

interface Service {
  image: string;
  user?: string;
  entrypoint?: string[];
  command?: string[];
  environment?: Record<string, string>;
  volumes?: { type: string; source: string; target: string; read_only?: boolean }[];
  cap_drop?: string[];
  healthcheck?: { test?: string[] };
  depends_on?: Record<string, unknown>;
}

/** What scripts/test-images built in place of each image. */
const BUILT = [
  [/^robot-control-vision:/, "localhost/tested-vision-cpu"],
  [/^robot-control:/, "localhost/tested-robot"],
  [/haproxy:/, "localhost/stand-in-haproxy"],
] as const;

const buildah = (...args: string[]): string => execFileSync("buildah", args, { encoding: "utf8" }).trim();

/** The process at the end of buildah's own. */
function innermost(pid: number): number {
  const [child] = execFileSync("sh", ["-c", `cat /proc/${pid}/task/*/children`], { encoding: "utf8" }).split(" ");
  return /^[\w/]*(node|haproxy)\0/.test(readFileSync(`/proc/${pid}/cmdline`, "utf8")) ? pid : innermost(Number(child));
}

/** Runs a compose file's services with buildah, by what `docker-compose config` makes of the file and of a .env. */
export class Compose {
  readonly folder: string;
  readonly #containers: string[] = [];
  readonly #running: [name: string, member: Member][] = [];

  constructor(
    private readonly fleet: Fleet,
    name: string,
  ) {
    this.folder = join(fleet.folder, name);
    cpSync(join(import.meta.dirname, "../../deploy"), this.folder, {
      recursive: true,
      filter: (path) => !/\/(\.env|keys\/.*)$/.test(path),
    });
    execFileSync("chown", ["-R", "1000:1000", this.folder]);
  }

  /** As an owner does: the example, with some lines more. */
  writeEnv(...lines: string[]): void {
    writeFileSync(join(this.folder, ".env"), [readFileSync(join(this.folder, ".env.example")), ...lines].join("\n"));
  }

  get services(): Record<string, Service> {
    const args = ["--profile", "*", "config", "--format", "json"];
    return JSON.parse(execFileSync(PEERS.compose, args, { cwd: this.folder, encoding: "utf8" })).services;
  }

  /** A new container of the service, with its own command unless one is given. */
  run(name: string, command?: string[], prefix: string[] = []): Member {
    const service = this.services[name]!;
    const container = buildah("from", "--pull-never", BUILT.find(([pattern]) => pattern.test(service.image))![1]);
    this.#containers.push(container);
    const image = JSON.parse(buildah("inspect", container)).Docker.config;
    const mounts = (service.volumes ?? []).flatMap(({ type, source, target, read_only }) => {
      // A named volume starts as a copy of the image's folder, which the container then has too.
      if (type === "volume") return [];
      if (!read_only) mkdirSync(source, { recursive: true });
      return ["--volume", `${source}:${target}${read_only ? ":ro" : ""}`];
    });
    const flags = [
      ...mounts,
      ...Object.entries(service.environment ?? {}).flatMap(([key, value]) => ["--env", `${key}=${value}`]),
      ...(service.cap_drop ?? []).flatMap((capability) => ["--cap-drop", capability]),
      ...["--user", service.user ?? image.User],
    ];
    const own = [...(service.entrypoint ?? image.Entrypoint ?? []), ...(service.command ?? [])];
    return this.fleet.spawn([...prefix, "buildah", "run", ...flags, container, "--", ...(command ?? own)], {
      LD_PRELOAD: undefined,
    });
  }

  start(name: string, prefix: string[] = []): Member {
    const member = this.run(name, undefined, prefix);
    this.#running.push([name, member]);
    return member;
  }

  /** Each service after those that it depends on. */
  async up(): Promise<void> {
    const { services } = this;
    const started = new Map<string, Promise<unknown>>();
    const start = (name: string): Promise<unknown> => {
      const begin = async () => {
        await Promise.all(Object.keys(services[name]!.depends_on ?? {}).map(start));
        return name === "folders" ? this.run(name).succeeded() : this.start(name).ready();
      };
      return started.get(name) ?? started.set(name, begin()).get(name)!;
    };
    await Promise.all(Object.keys(services).map(start));
  }

  /** The service's health check, or else its image's. */
  checkHealth(name: string, prefix: string[] = []): Promise<number | null> {
    const service = this.services[name]!;
    const image = BUILT.find(([pattern]) => pattern.test(service.image))![1];
    const [form, ...test] =
      service.healthcheck?.test ?? JSON.parse(buildah("inspect", image)).Docker.config.Healthcheck.Test;
    return this.run(name, form === "CMD" ? test : ["sh", "-c", ...test], prefix).ended;
  }

  signal(member: Member, signal: NodeJS.Signals): void {
    if (member.child.exitCode === null) process.kill(innermost(member.child.pid!), signal);
  }

  /** In the reverse of the order of starting. Gives each service's exit status. */
  async down(): Promise<Record<string, number | null>> {
    const statuses: Record<string, number | null> = {};
    for (const [name, member] of this.#running.splice(0).reverse()) {
      this.signal(member, "SIGTERM");
      statuses[name] = await member.ended;
    }
    if (this.#containers.length > 0) buildah("rm", ...this.#containers.splice(0));
    return statuses;
  }
}
