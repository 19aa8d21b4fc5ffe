import { spawn } from "node:child_process";
import type { Settings } from "@robot-control/config";
import { ToolFailure } from "@robot-control/peers";
import PQueue from "p-queue";

const MAX_WAITING = 8;
const TIMEOUT_MS = 180_000;

/** espeak-ng reads `[[…]]` as phonemes, and a control character as the start of a command. */
const asPlainText = (text: string): string => text.replace(/\p{Cc}/gu, " ").replace(/\[(?=\[)/g, "[ ");

/** Speaks one text at a time through the speech command. The text goes to its standard input, never to a shell. */
export class Speaker {
  readonly #closing = new AbortController();
  readonly #queue = new PQueue({ concurrency: 1 });

  constructor(private readonly settings: Settings["tts"]) {}

  async say(text: string): Promise<void> {
    const { size, pending } = this.#queue;
    if (size + pending >= MAX_WAITING) throw new ToolFailure("busy", `${MAX_WAITING} texts already wait to be spoken.`);
    await this.#queue.add(() => this.#run(text));
  }

  close(): void {
    this.#closing.abort();
  }

  #run(text: string): Promise<void> {
    const voice = /\p{Script=Han}/u.test(text) ? this.settings.chinese_voice : this.settings.voice;
    const [program, ...args] = this.settings.command.map((part) => part.replaceAll("{voice}", voice));
    return new Promise((resolve, reject) => {
      const fail = (reason: string): void => reject(new ToolFailure("unavailable", reason));
      const child = spawn(program!, args, { stdio: ["pipe", "ignore", "pipe"], signal: this.#closing.signal });
      // Not spawn's own timeout, whose killSignal would also make closing a SIGKILL.
      const timer = setTimeout(() => {
        child.kill("SIGKILL");
        reject(new ToolFailure("timeout", `${program} was still running after ${TIMEOUT_MS / 1000} s.`));
      }, TIMEOUT_MS);
      let complaint = "";
      child.stderr.on("data", (chunk) => {
        complaint = (complaint + chunk).slice(-1000);
      });
      child.on("error", ({ code, message }: NodeJS.ErrnoException) =>
        fail(code === "ENOENT" ? `${program} is not installed on the robot. Install it, or set tts.command.` : message),
      );
      child.on("close", (status) => {
        clearTimeout(timer);
        // With no sound device, espeak-ng prints an error and still exits with 0.
        if (status === 0 && !/^error:/m.test(complaint)) return resolve();
        const lastLine = complaint.trim().split("\n").at(-1) || `exit status ${status}`;
        fail(`${program} could not speak (${lastLine}). Check the robot's sound device, and tts.command.`);
      });
      // A program that exits without reading is reported above.
      child.stdin.on("error", () => {}).end(`${asPlainText(text)}\n`);
    });
  }
}
