import { setTimeout as sleep } from "node:timers/promises";
import type { Closable, Qos, Ros } from "@robot-control/ros";
import { clockS } from "../clock.ts";

const SURVEY_PERIOD_MS = 500;
/** A button that is held down says so at least this often. */
const REPEAT_S = 1.2;
/** One message is heard by each subscription, within this. */
const ECHO_S = 0.1;

/** The emergency stop's topic. Only true counts, so that a button's steady "false" undoes nobody's stop. */
export class EstopButton implements Closable {
  #pressedAtS = -Infinity;
  /** What a publisher that keeps its last message says. */
  #isKeptDown = false;
  readonly #subscriptions: Closable[];
  readonly #survey: NodeJS.Timeout;

  constructor(
    private readonly ros: Ros,
    private readonly topic: string,
    onPress: () => void,
  ) {
    const subscribe = (qos: Qos): Closable =>
      ros.subscribe("std_msgs/msg/Bool", topic, qos, ({ data }) => {
        if (qos.latched) this.#isKeptDown = data;
        if (!data) return;
        this.#pressedAtS = clockS();
        onPress();
      });
    // The first hears every publisher, and the second loses nothing.
    this.#subscriptions = [subscribe({ reliable: false, depth: 10 }), subscribe({ reliable: true, depth: 10 })];
    // A third gets what was pressed before we started. It waits to be needed, as it makes other publishers log warnings.
    this.#survey = setInterval(() => {
      const latched = ros.publishersOf(topic).find((publisher) => publisher.latched);
      if (!latched) return;
      clearInterval(this.#survey);
      this.#subscriptions.push(subscribe({ reliable: latched.reliable, latched: true, depth: 1 }));
    }, SURVEY_PERIOD_MS).unref();
  }

  /** Names the button if it is still pressed. After a recent press, that takes waiting for the next message. */
  async heldDown(): Promise<string | undefined> {
    const [askedAtS, lastS] = [clockS(), this.#pressedAtS];
    const isRepeated = (): boolean => this.#pressedAtS > Math.max(askedAtS, lastS + ECHO_S);
    const keepers = this.ros.publishersOf(this.topic).filter(({ latched }) => latched && this.#isKeptDown);
    while (keepers.length === 0 && !isRepeated() && clockS() < lastS + REPEAT_S) await sleep(20);
    if (keepers.length === 0 && !isRepeated()) return undefined;
    const nodes = (keepers.length > 0 ? keepers : this.ros.publishersOf(this.topic)).map(({ node }) => node);
    return `the button on ${this.topic} (${nodes.join(" or ")})`;
  }

  close(): void {
    clearInterval(this.#survey);
    for (const subscription of this.#subscriptions) subscription.close();
  }
}
