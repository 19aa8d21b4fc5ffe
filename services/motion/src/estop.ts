import type { Logger } from "@robot-control/config";
import type { Closable, Qos, Ros } from "@robot-control/ros";
import type { StateFolder } from "./state-folder.ts";

const SURVEY_PERIOD_MS = 500;

/** The emergency stop's latch. The topic can only set it, so that a button's steady "false" undoes nobody's stop. */
export class Estop {
  /** Holds also where the file cannot be written. */
  #isLatchedHere = false;
  readonly #subscriptions: Closable[];
  readonly #survey: NodeJS.Timeout;

  constructor(
    ros: Ros,
    topic: string,
    private readonly state: StateFolder,
    private readonly log: Logger,
    private readonly stopBase: () => void,
  ) {
    const onMessage = ({ data }: { data: boolean }): void => {
      if (data && !this.#isLatchedHere) this.latch();
    };
    const subscribe = (qos: Qos): Closable => ros.subscribe("std_msgs/msg/Bool", topic, qos, onMessage);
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

  get isLatched(): boolean {
    return this.#isLatchedHere || this.state.has("estop");
  }

  /** Stops first. Gives a warning if the latch will not survive a restart. */
  latch(): string | undefined {
    this.#isLatchedHere = true;
    this.stopBase();
    this.log.warn("The emergency stop is latched.");
    try {
      this.state.set("estop");
      return undefined;
    } catch (error) {
      const warning = `The robot is stopped, but the latch may not survive a restart: ${(error as Error).message}. Set state.dir to a folder that can be written.`;
      this.log.error(warning);
      return warning;
    }
  }

  release(): void {
    try {
      this.state.clear("estop");
    } catch (error) {
      throw new Error(`The emergency stop stays latched: ${(error as Error).message}. Check the folder in state.dir.`);
    }
    this.#isLatchedHere = false;
    this.log.warn("The emergency stop is released.");
  }

  close(): void {
    clearInterval(this.#survey);
    for (const subscription of this.#subscriptions) subscription.close();
  }
}
