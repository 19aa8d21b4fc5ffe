import type { Command } from "commander";
import { type ClientFlags, endpointFrom, withClientFlags } from "../options.ts";
import { toolArguments } from "../tool-arguments.ts";
import { EXIT_FAILED, EXIT_WRONG_CALL, UsageError } from "../usage-error.ts";

/** To standard error, at most a line a second, so that the result alone is on standard output. */
export function progressPrinter(): (progress: { message?: string | undefined }) => void {
  let shownAtMs = performance.now();
  return ({ message }) => {
    if (performance.now() - shownAtMs < 1000) return;
    shownAtMs = performance.now();
    console.error(message);
  };
}

async function run(name: string, words: string[], flags: ClientFlags): Promise<void> {
  const [{ isLong, isStop }, { callToEnd, ConnectionError, UnknownToolError }] = await Promise.all([
    import("@robot-control/tools"),
    import("@robot-control/tools/client"),
  ]);
  // No stray word may keep a robot from stopping.
  const params = { name, arguments: isStop(name) ? {} : toolArguments(words) };
  const { structuredContent, isError } = await callToEnd(
    endpointFrom(flags),
    params,
    isLong(name) ? { onProgress: progressPrinter() } : {},
  ).catch((error: Error) => {
    if (error instanceof UnknownToolError) throw new UsageError(error.message);
    if (!(error instanceof ConnectionError)) throw error;
    return {
      structuredContent: { execution_result: "failed", reason: error.message, code: "unavailable" },
      isError: false,
    };
  });
  if (!structuredContent) throw new Error("The answer has no result object. Is the vendor's service on this port?");
  console.log(JSON.stringify(structuredContent, null, 2));
  if (isError) process.exitCode = EXIT_WRONG_CALL;
  else if (structuredContent.execution_result !== "success") process.exitCode = EXIT_FAILED;
}

export function addCallTool(program: Command): void {
  withClientFlags(program.command("call-tool"))
    .summary("call one tool, and print its result")
    .description("Calls one tool, and prints its result. Exits with 1 if it failed, and with 2 on a wrong call.")
    .argument("<tool>", "a name from list-tools")
    .argument("[arguments...]", "each as a flag, such as --query yellow block")
    .allowUnknownOption()
    .action(run);
}
