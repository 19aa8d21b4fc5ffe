import type { Logger } from "@robot-control/config";
import type { Ros } from "@robot-control/ros";
import { EstopButton } from "./ros/estop-button.ts";
import type { StateFolder } from "./state-folder.ts";

/** The emergency stop's latch. It is a file, so every service that shares the state folder shares it. */
export class Estop {
  /** Holds where the file cannot be written. */
  #isLatchedHere = false;
  /** A simulator that leaves the graph changes the folder, and must not lift its latch by that. */
  #writtenPath: string | undefined;
  #latches = 0;
  readonly #button: EstopButton;

  constructor(
    ros: Ros,
    topic: string,
    private readonly state: StateFolder,
    private readonly log: Logger,
    private readonly stop: () => void,
  ) {
    this.#button = new EstopButton(ros, topic, () => {
      // The watchdog may have written the file first, which stops nothing.
      if (!this.#isLatchedHere && !this.#hasOwnFile) this.latch();
    });
  }

  get isLatched(): boolean {
    return this.#isLatchedHere || this.#hasOwnFile || this.state.has("estop");
  }

  /** Stops first. Gives a warning if the latch will not survive a restart. */
  latch(): string | undefined {
    this.#isLatchedHere = true;
    this.#latches++;
    this.stop();
    this.log.warn("The emergency stop is latched.");
    try {
      this.state.set("estop");
      [this.#isLatchedHere, this.#writtenPath] = [false, this.state.pathOf("estop")];
      return undefined;
    } catch (error) {
      const warning = `The robot is stopped, but the latch may not survive a restart: ${(error as Error).message}. Set state.dir to a folder that can be written.`;
      this.log.error(warning);
      return warning;
    }
  }

  async release(): Promise<void> {
    const latches = this.#latches;
    const button = await this.#button.heldDown();
    if (button) throw new Error(`The emergency stop stays latched, as ${button} is still pressed. Release that first.`);
    if (this.#latches !== latches)
      throw new Error("The emergency stop stays latched, as somebody has just latched it again.");
    try {
      this.state.clear("estop");
    } catch (error) {
      // On a disk that cannot be written, there may be no file to clear.
      if (this.state.has("estop"))
        throw new Error(
          `The emergency stop stays latched: ${(error as Error).message}. Check the folder in state.dir.`,
        );
    }
    [this.#isLatchedHere, this.#writtenPath] = [false, undefined];
    this.log.warn("The emergency stop is released.");
  }

  close(): void {
    this.#button.close();
  }

  get #hasOwnFile(): boolean {
    return this.#writtenPath !== undefined && this.state.has("estop", this.#writtenPath);
  }
}
