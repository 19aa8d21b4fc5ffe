import { setTimeout as sleep } from "node:timers/promises";
import {
  type CameraInfo,
  type CompressedImage,
  Feed,
  type Image,
  type LaserScan,
  type Odometry,
  type Ros,
  toSeconds,
} from "@robot-control/ros";
import { isRobots, publishedAs } from "./graph.ts";

export const IMAGE_TYPES = ["sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"] as const;
export const INFO_TYPE = "sensor_msgs/msg/CameraInfo";
export const ODOMETRY_TYPE = "nav_msgs/msg/Odometry";
export const SCAN_TYPE = "sensor_msgs/msg/LaserScan";
const TYPES = [...IMAGE_TYPES, INFO_TYPE, ODOMETRY_TYPE, SCAN_TYPE] as const;

/** What came on one topic. */
export interface Heard {
  readonly topic: string;
  readonly type: string;
  readonly reliable: boolean;
  /** Unset if the topic was silent. */
  readonly last: Image | CompressedImage | CameraInfo | Odometry | LaserScan | undefined;
  readonly count: number;
  readonly rateHz: number;
  /** Our clock at arrival less the stamp, at its least: the delay, plus any offset of the clocks. */
  readonly lagS: number;
  /** Whether its stamps never changed. */
  readonly isFrozen: boolean;
}

const MAX_TOPICS = 40;
const MEASURE_MS = 1500;

/** Each other transport of an image makes the driver encode it again, so those are left alone where the raw one is there. */
const isSpareTransport = (topic: string, all: string[]): boolean =>
  /\/compressed(Depth)?$/.test(topic) && all.includes(topic.replace(/\/\w+$/, ""));

/** Listens to the robot's sensors, the named ones first, until they are all heard or a cold driver's time is up. */
export async function listen(ros: Ros, named: readonly string[], waitS: number): Promise<Heard[]> {
  const published = publishedAs(ros, TYPES);
  const others = published.filter((topic) => !named.includes(topic) && !isSpareTransport(topic, published));
  const isAnyMissing = named.some((topic) => !published.includes(topic));
  const topics = [...named.filter((topic) => published.includes(topic)), ...(isAnyMissing ? others : [])].slice(
    0,
    MAX_TOPICS,
  );

  const taps = topics.map((topic) => {
    const arrivals: { atS: number; stampS: number }[] = [];
    const feed = new Feed(ros, {
      topic,
      types: TYPES,
      acceptLatched: ros.publishersOf(topic)[0]?.type === INFO_TYPE,
      lingerMs: 0,
      onMessage: ({ header }) => arrivals.push({ atS: ros.nowS(), stampS: toSeconds(header.stamp) }),
    });
    feed.hold();
    return { topic, arrivals, feed, publishers: ros.publishersOf(topic).filter(isRobots) };
  });
  for (
    const endMs = performance.now() + 1000 * waitS;
    performance.now() < endMs && taps.some(({ feed }) => !feed.latest);
  ) {
    await sleep(50);
  }
  const countsBefore = taps.map(({ arrivals }) => arrivals.length);
  const startMs = performance.now();
  await sleep(MEASURE_MS);

  return taps.map(({ topic, arrivals, feed, publishers }, index) => {
    const last = feed.latest?.message;
    feed.close();
    const stamped = arrivals.filter(({ stampS }) => stampS !== 0);
    return {
      topic,
      type: publishers[0]?.type ?? "",
      reliable: publishers.every(({ reliable }) => reliable),
      last,
      count: arrivals.length,
      rateHz: (1000 * (arrivals.length - countsBefore[index]!)) / (performance.now() - startMs),
      lagS: stamped.length > 0 ? Math.min(...stamped.map(({ atS, stampS }) => atS - stampS)) : 0,
      isFrozen: stamped.length > 2 && stamped.every(({ stampS }) => stampS === stamped[0]!.stampS),
    };
  });
}
