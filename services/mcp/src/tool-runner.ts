import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { didYouMean, type Logger, secretHider } from "@robot-control/config";
import { begin } from "@robot-control/telemetry";
import { failed, readArguments, type ToolName, toolNames, tools, type Verdict } from "@robot-control/tools";
import { Call, type Caller, type Step } from "./call.ts";
import { CallLimits } from "./call-limits.ts";
import { offeredTools } from "./offered-tools.ts";
import { ToolFailure } from "./tool-failure.ts";
import type { Answer, Robot } from "./tools/handler.ts";
import { handlers } from "./tools/handlers.ts";

/** All that is known about one finished call. */
export interface CallRecord extends Answer {
  id: string;
  tool: ToolName;
  /** Unset if they broke the schema. */
  args: object | undefined;
  caller: string | undefined;
  startedAt: Date;
  durationMs: number;
  steps: Step[];
}

type AnyHandler = (args: object, call: Call, robot: Robot) => Promise<Answer>;

/** The one place through which every tool call passes. It emits a record of each. */
export class ToolRunner extends EventEmitter<{ call: [CallRecord] }> {
  readonly offered: ToolName[];
  readonly #limits: CallLimits;
  readonly #hideSecrets: (text: string) => string;

  constructor(
    private readonly robot: Robot,
    private readonly log: Logger,
  ) {
    super();
    this.offered = offeredTools(robot.settings);
    this.#limits = new CallLimits(robot.settings.mcp);
    this.#hideSecrets = secretHider(robot.settings);
  }

  /** For a name that is not offered. */
  whyNot(name: string): string {
    if (name === "TTS" && !this.robot.settings.tts.enabled) return "TTS is off. Start the robot with --tts.";
    if (toolNames.some((known) => known === name)) return `${name} is turned off in mcp.disabled_tools.`;
    const shown = name.slice(0, 40);
    return `There is no tool "${shown}".${didYouMean(shown, this.offered) || ` There are: ${this.offered.join(", ")}.`}`;
  }

  async run(tool: ToolName, rawArgs: unknown, caller: Caller): Promise<CallRecord> {
    const activity = begin({ kind: "tool", name: tool }, caller.origin ?? {});
    const record = await activity.run(() => this.#record(tool, rawArgs, caller));
    activity.end(record.result.code ?? "ok");
    return record;
  }

  async #record(tool: ToolName, rawArgs: unknown, caller: Caller): Promise<CallRecord> {
    const startedAt = new Date();
    const call = new Call(caller, this.robot.settings.mcp.call_timeout_s * 1000);
    const read = readArguments(tools[tool].input, rawArgs);
    const args = "value" in read ? read.value : undefined;
    const answer =
      "value" in read ? await this.#answer(tool, read.value, call) : { result: failed("out_of_range", read.problem) };
    const record: CallRecord = {
      ...answer,
      result: JSON.parse(this.#hideSecrets(JSON.stringify(answer.result))) as Verdict,
      id: randomUUID(),
      tool,
      args,
      caller: caller.address,
      startedAt,
      durationMs: call.elapsedMs,
      steps: call.steps,
    };
    this.emit("call", record);
    return record;
  }

  async #answer(tool: ToolName, args: object, call: Call): Promise<Answer> {
    const handle = (): Promise<Answer> => (handlers[tool] as AnyHandler)(args, call, this.robot);
    try {
      return await (tool === "Stop" ? handle() : this.#limits.admit(handle));
    } catch (error) {
      const standstill = tools[tool].effect === "moves" ? { achieved: { distance_m: 0, angle_deg: 0 } } : {};
      return { result: { ...this.#verdictOn(error, tool, call), ...standstill } };
    }
  }

  #verdictOn(error: unknown, tool: ToolName, call: Call): Verdict {
    if (call.caller.signal.aborted) return failed("cancelled", "The call was cancelled.");
    if (error instanceof ToolFailure) return error.verdict;
    this.log.error({ err: error }, `${tool} failed`);
    return failed("unavailable", `${tool} failed unexpectedly: ${(error as Error).message}`);
  }
}
