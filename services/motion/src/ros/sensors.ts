import type { Settings } from "@robot-control/config";
import { type PlanarPose, toPlanar } from "@robot-control/geometry";
import {
  DISCOVERY_MS,
  Feed,
  type FeedStatus,
  type Odometry,
  type Ros,
  readTransform,
  TfListener,
} from "@robot-control/ros";
import { clockS } from "../clock.ts";
import type { StateFolder } from "../state-folder.ts";
import { Trail } from "./trail.ts";

/** Agents make their moves in runs, and a subscription that is still warm saves the wait for a first message. */
const LINGER_MS = 10_000;
const STATUS_WAIT_MS = 750;
const SURVEY_PERIOD_MS = 1000;

/** Undefined if the message holds NaN or no real rotation. */
export function poseOf({ pose: { pose } }: Odometry): PlanarPose | undefined {
  const transform = readTransform(pose.position, pose.orientation);
  return transform && toPlanar(transform);
}

/** Odometry and the lidar, which are read only while somebody holds them. */
export class Sensors {
  readonly odometry: Feed<"nav_msgs/msg/Odometry">;
  readonly scan: Feed<"sensor_msgs/msg/LaserScan">;
  readonly tf: TfListener;
  readonly trail = new Trail();
  /** Told of each new message, which is then the feed's latest. */
  listener: { onOdometry(): void; onScan(): void } | undefined;
  #hasSeenLidar = false;
  #baseFoundAtS: number | undefined;
  readonly #timer = setInterval(() => this.#survey(), SURVEY_PERIOD_MS).unref();

  constructor(
    ros: Ros,
    private readonly settings: Settings,
    private readonly state: StateFolder,
  ) {
    const { motion, ros: frames } = settings;
    this.odometry = new Feed(ros, {
      topic: motion.odom_topic,
      types: ["nav_msgs/msg/Odometry"],
      lingerMs: LINGER_MS,
      onMessage: (odometry) => {
        this.listener?.onOdometry();
        this.trail.add(poseOf(odometry));
      },
    });
    this.scan = new Feed(ros, {
      topic: motion.scan_topic,
      types: ["sensor_msgs/msg/LaserScan"],
      lingerMs: LINGER_MS,
      onMessage: () => this.listener?.onScan(),
    });
    this.tf = new TfListener(ros, { topic: frames.tf_topic, staticTopic: frames.tf_static_topic, lingerMs: 0 });
    this.#survey();
  }

  /** `unknown` while the base is so new on the graph that its lidar may still be found. */
  lidar(): "expected" | "none" | "unknown" {
    const { lidar, sensor_wait_s } = this.settings.motion;
    if (lidar !== "auto") return lidar === "required" ? "expected" : "none";
    this.#survey();
    if (this.#hasSeenLidar || this.state.has("lidar-seen")) return "expected";
    const baseKnownForS = clockS() - (this.#baseFoundAtS ?? Infinity);
    return baseKnownForS < Math.min(DISCOVERY_MS / 1000, sensor_wait_s) ? "unknown" : "none";
  }

  async status(): Promise<{ pose: PlanarPose | undefined; odometry: FeedStatus; scan: FeedStatus }> {
    const listen = (feed: Sensors["odometry" | "scan"]): Promise<FeedStatus> =>
      feed.status(feed.isPublished ? STATUS_WAIT_MS : 0);
    const [odometry, scan] = await Promise.all([listen(this.odometry), listen(this.scan)]);
    const latest = odometry.state === "ok" ? this.odometry.latest : undefined;
    const isMissed = scan.state === "absent" && this.lidar() === "expected";
    return { pose: latest && poseOf(latest.message), odometry, scan: isMissed ? { ...scan, state: "silent" } : scan };
  }

  close(): void {
    clearInterval(this.#timer);
    for (const source of [this.odometry, this.scan, this.tf]) source.close();
  }

  /** Looks at the graph also while idle, so that a lidar that dies before the first move is missed. */
  #survey(): void {
    if (this.#hasSeenLidar || this.settings.motion.lidar === "none") return;
    this.#baseFoundAtS = this.odometry.isPublished ? (this.#baseFoundAtS ?? clockS()) : undefined;
    this.#hasSeenLidar = this.scan.isPublished;
    if (this.#hasSeenLidar) this.state.tryToSet("lidar-seen");
  }
}
