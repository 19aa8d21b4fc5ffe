import { Feed, type Ros } from "@robot-control/ros";

/** Drivers publish it about once a second. */
const WAIT_MS = 1500;
const LINGER_MS = 60_000;

const known = (value: number): number | undefined => (Number.isFinite(value) ? value : undefined);

export class Battery {
  readonly #feed: Feed<"sensor_msgs/msg/BatteryState" | "std_msgs/msg/Float32">;

  constructor(ros: Ros, topic: string) {
    const types = ["sensor_msgs/msg/BatteryState", "std_msgs/msg/Float32"] as const;
    this.#feed = new Feed(ros, { topic, types, lingerMs: LINGER_MS });
  }

  /** Undefined where nothing is published. */
  async read(): Promise<{ charge?: number | undefined; voltageV: number | undefined } | undefined> {
    if (!this.#feed.isPublished) return undefined;
    await this.#feed.status(this.#feed.latest ? 0 : WAIT_MS);
    const { message, arrivedAtMs = 0 } = this.#feed.latest ?? {};
    if (!message || performance.now() - arrivedAtMs > LINGER_MS) return undefined;
    if ("data" in message) return { voltageV: known(message.data) };
    // The message asks for a share, and several drivers give percent.
    const charge = message.percentage > 1 ? message.percentage / 100 : message.percentage;
    return { charge: known(charge), voltageV: known(message.voltage) };
  }

  close(): void {
    this.#feed.close();
  }
}
