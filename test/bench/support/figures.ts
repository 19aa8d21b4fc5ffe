import { readdirSync, readFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Member } from "../../scale/fleet.ts";

const TICKS_PER_S = 100;

export const round = (value: number, digits = 1): number => Number(value.toFixed(digits));

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))]!;

export const describeMachine = (): void =>
  console.log(`${cpus().length} × ${cpus()[0]!.model}, Node ${process.version}, load ${round(loadavg()[0]!)}`);

const proc = (pid: number | string, file: string): string => readFileSync(`/proc/${pid}/${file}`, "utf8");
/** From the third field on, as the second may hold spaces. */
const stat = (pid: number | string): number[] => proc(pid, "stat").split(") ").at(-1)!.split(" ").map(Number);

/** With their children, such as the motion service under `up`. */
function pidsOf(members: Member[]): number[] {
  const own = members.map(({ child }) => child.pid!);
  const isChild = (pid: string): boolean => {
    try {
      return own.includes(stat(pid)[1]!);
    } catch {
      return false;
    }
  };
  return [
    ...own,
    ...readdirSync("/proc")
      .filter((name) => /^\d+$/.test(name) && isChild(name))
      .map(Number),
  ];
}

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** In units of a million bytes. */
export const pssMb = (members: Member[]): number =>
  Math.round(sum(pidsOf(members).map((pid) => Number(/^Pss: +(\d+)/m.exec(proc(pid, "smaps_rollup"))![1]))) * 1.024e-3);

/** Percent of one core, over the next seconds. */
export async function cpuPercent(members: Member[], seconds: number): Promise<number> {
  const pids = pidsOf(members);
  const usedS = (): number => sum(pids.map(stat).map((fields) => fields[11]! + fields[12]!)) / TICKS_PER_S;
  const beforeS = usedS();
  await sleep(1000 * seconds);
  return round((100 * (usedS() - beforeS)) / seconds);
}
