import { setTimeout as sleep } from "node:timers/promises";
import type { Settings } from "@robot-control/config";
import type { FeedStatus, Ros } from "@robot-control/ros";
import { clockS } from "../clock.ts";
import { Sensors } from "./sensors.ts";

export interface SensorReport extends FeedStatus {
  /** "odometry", "scan", and "scan_2" and so on for further topics. */
  readonly name: string;
  readonly topic: string;
  /** What is wrong with its messages, each with its cure. */
  readonly faults: string[];
  /** A move would be refused for it. */
  readonly isRefusing: boolean;
}

const WAIT_MS = 750;

/** Listens briefly. A sensor whose messages are of no use counts as silent. */
export async function sensorReports(sensors: Sensors, { motion }: Settings): Promise<SensorReport[]> {
  const feeds = [sensors.odometry, ...sensors.scans];
  const heard = await Promise.all(feeds.map((feed) => feed.status(feed.isPublished ? WAIT_MS : 0)));
  const [{ odometer, lidars }, nowS] = [sensors.senses, clockS()];
  return heard.map(({ state, ageS }, index): SensorReport => {
    const { topic } = feeds[index]!;
    const own = lidars.filter((lidar) => lidar.topic === topic);
    const isOdometry = index === 0;
    const found = isOdometry
      ? odometer.faults.recent(nowS)
      : own.flatMap((lidar) => [lidar.problem ?? lidar.blindSector() ?? [], lidar.faults.recent(nowS)].flat());
    const faults = [...new Set(found)].map((fault) => `${topic} ${fault}`);
    const unplaced = sensors.unplacedOn(topic)?.reason;
    const stale = isOdometry
      ? nowS - (odometer.latest?.timeS ?? -Infinity) > Math.max(motion.odom_timeout_s, WAIT_MS / 1000) &&
        `${topic} falls behind.`
      : sensors.senses.staleScan(nowS, Math.max(motion.scan_timeout_s, WAIT_MS / 1000), own)?.reason;
    if (state === "ok" && stale && faults.length === 0) faults.push(stale);
    const isMissed = !isOdometry && state === "absent" && sensors.lidar() === "expected";
    if (isMissed) faults.push(sensors.silenceOf(topic));
    if (index === 1 && motion.lidar === "none" && state !== "absent")
      faults.push(`${topic} guards no move, as motion.lidar is none.`);
    const isRefusing = state === "ok" && Boolean(stale);
    return {
      name: isOdometry ? "odometry" : index === 1 ? "scan" : `scan_${index}`,
      topic,
      state: isMissed || isRefusing ? "silent" : state,
      ageS,
      faults: [...faults, ...(unplaced ? [unplaced] : [])],
      isRefusing,
    };
  });
}

/** What the guard makes of a robot's sensors after listening for `listenMs`. It publishes nothing. */
export async function examineSensors(ros: Ros, settings: Settings, listenMs: number): Promise<SensorReport[]> {
  const sensors = new Sensors(ros, settings);
  try {
    sensors.hold();
    await sleep(listenMs);
    return await sensorReports(sensors, settings);
  } finally {
    sensors.close();
  }
}
