import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolRequest, CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { failed, toReply } from "@robot-control/tools";
import { type CallOptions, ConnectionError, callToEnd, UnknownToolError } from "@robot-control/tools/client";
import type { Endpoint } from "@robot-control/tools/endpoint";

const RETRY_PERIOD_MS = 250;
const RETRIES = 8;

export const succeeded = (reply: CallToolResult): boolean => reply.structuredContent?.execution_result === "success";

/**
 * Calls a tool, and turns every fault into a failed result. It waits a little for a robot that is restarting, but a
 * call that may have arrived is never sent again: after a restart the robot would not know its request_id.
 */
export async function callRobot(
  endpoint: Endpoint,
  params: CallToolRequest["params"],
  options: CallOptions = {},
): Promise<CallToolResult> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await callToEnd(endpoint, params, options);
    } catch (error) {
      if (options.signal?.aborted) return toReply(failed("cancelled", "The call was cancelled, which stops a move."));
      if (error instanceof UnknownToolError) return toReply(failed("unavailable", error.message));
      if (!(error instanceof ConnectionError)) throw error;
      if (error.mayHaveRun) {
        return toReply(failed("unavailable", `${error.message}. The call may have run in part: check with GetStatus.`));
      }
      if (error.isUnauthorized || attempt >= RETRIES) return toReply(failed("unavailable", error.message));
      await sleep(RETRY_PERIOD_MS);
    }
  }
}
