import type { MessageInitShape } from "@bufbuild/protobuf";
import type { WorkRequestSchema, WorkResponse } from "@robot-control/contracts/skills";
import { type Call, ToolFailure } from "@robot-control/peers";
import { failed, type Result } from "@robot-control/tools";
import type { Answer, ToolContext } from "./handler.ts";
import { reportOutcome } from "./outcome.ts";
import { DO_NOT_GO_ON, StopTie } from "./stop-tie.ts";
import { rounded, sentences } from "./units.ts";

type Task = MessageInitShape<typeof WorkRequestSchema>["task"];

/** Skills reports each second. It may share its thread with the planning of a long route. */
const SILENCE_LIMIT_MS = 15_000;
const DEADLINE_MARGIN_S = 30;
const STOPS_BY_ITSELF = "The motion service stops a job whose skills service has gone.";

/** Starts long work, or waits on for it. The job itself lives in the skills and motion services. */
export async function longWork(
  task: Task,
  requestId: string | undefined,
  call: Call,
  context: ToolContext,
): Promise<Answer<Result<"WaitJob">>> {
  const { peers, settings, stops } = context;
  const waitS = settings.jobs.wait_s;
  const tie = new StopTie(call, stops);
  let last: WorkResponse | undefined;
  const wait = (next: Task): Promise<void> =>
    call.ask(peers.skills, async (skills) => {
      const request = { task: next, waitS, requestId, stopMark: tie.motionMark };
      for await (last of skills.work(request, { timeoutMs: 1000 * (waitS + DEADLINE_MARGIN_S), signal: tie.signal })) {
        tie.motionMark = last.stopMark;
        if (last.outcome) continue;
        tie.hear(SILENCE_LIMIT_MS, "The skills service went silent.");
        call.caller.onProgress?.(last.progress!.fraction, last.progress!.message);
      }
    });
  try {
    if (task?.case === "jobId") tie.resume();
    else tie.begin();
    await wait(task);
    while (call.caller.waitsToTheEnd && last && !last.outcome)
      await wait({ case: "jobId", value: last.progress!.jobId });
  } catch (error) {
    const cause: unknown = tie.signal.reason ?? error;
    if (!(cause instanceof ToolFailure)) throw cause;
    const reason = sentences(
      cause.message,
      last && cause.code !== "cancelled" && STOPS_BY_ITSELF,
      last && DO_NOT_GO_ON,
    );
    return { result: failed(cause.code, reason), stopMark: tie.stopMark };
  } finally {
    tie.close();
  }
  if (last!.outcome) return { ...(await reportOutcome(last!, call, context)), stopMark: tie.stopMark };
  const { jobId, fraction, message } = last!.progress!;
  const reason = `${message} The robot is still at work. Call WaitJob with this job_id now, or it stops in ${settings.jobs.lease_s} s.`;
  return {
    result: { execution_result: "running", reason, job_id: jobId, progress: rounded(fraction, 2) },
    stopMark: tie.stopMark,
  };
}
