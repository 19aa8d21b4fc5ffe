import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";

const FORMAT = 1;

const recordSchema = z.object({
  format: z.literal(FORMAT),
  motion_address: z.string().min(1),
  /** The facade's process. */
  pid: z.int().positive(),
  started: z.string(),
  /** False for a port that was taken for one run, which another robot may have next. */
  outlives_facade: z.boolean(),
});
type MotionRecord = z.output<typeof recordSchema>;

const folderIn = (stateDir: string): string => join(stateDir, "facades");
const pathOf = (stateDir: string, port: number): string => join(folderIn(stateDir), `${port}.json`);

/** Tells a process from a later one with its number. Empty where there is no /proc. */
function startOf(pid: number): string {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
    const [state, ticks] = [fields[0], fields[19]];
    return state === "Z" ? "" : `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()} ${ticks}`;
  } catch {
    return "";
  }
}

function facadeRuns({ pid, started }: MotionRecord): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPERM") return false;
  }
  return startOf(pid) === started;
}

function read(path: string): MotionRecord | undefined {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

/** Notes which motion service belongs to the facade on a port, for an e-stop that the facade cannot take. */
export function recordMotion(stateDir: string, port: number, address: string, outlivesFacade: boolean): void {
  const [folder, path] = [folderIn(stateDir), pathOf(stateDir, port)];
  mkdirSync(folder, { recursive: true });
  // First, so that a full disk leaves no earlier robot's record under this port.
  rmSync(path, { force: true });
  for (const other of readdirSync(folder).map((name) => join(folder, name))) {
    const record = read(other);
    const isSuperseded = record && (!record.outlives_facade || record.motion_address === address);
    if (isSuperseded && !facadeRuns(record)) rmSync(other, { force: true });
  }
  const record: MotionRecord = {
    format: FORMAT,
    motion_address: address,
    pid: process.pid,
    started: startOf(process.pid),
    outlives_facade: outlivesFacade,
  };
  writeFileSync(`${path}.new`, `${JSON.stringify(record, null, 2)}\n`);
  renameSync(`${path}.new`, path);
}

/** For a facade that has no motion service any more. A record that cannot be removed goes stale with the process. */
export function forgetMotion(stateDir: string, port: number): void {
  try {
    rmSync(pathOf(stateDir, port), { force: true });
  } catch {}
}

/** The motion service of the facade on a port. Unset if there is no record, or a damaged or a stale one. */
export function recordedMotion(stateDir: string, port: number): string | undefined {
  const record = read(pathOf(stateDir, port));
  return record && (record.outlives_facade || facadeRuns(record)) ? record.motion_address : undefined;
}
