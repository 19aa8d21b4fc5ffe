import { isDeepStrictEqual } from "node:util";
import type { Logger } from "@robot-control/config";
import { GoalFrame, type Target, type WorkRequest } from "@robot-control/contracts/skills";
import { type PeerContext, ToolFailure } from "@robot-control/peers";
import { LRUCache } from "lru-cache";
import { HeldBase } from "./held-base.ts";
import { Job } from "./job.ts";
import { approach } from "./tasks/approach.ts";
import { find } from "./tasks/find.ts";
import { goTo, goToPlace } from "./tasks/go-to.ts";
import { lookAround } from "./tasks/look-around.ts";
import type { Task } from "./tasks/task.ts";

/** Each ended job keeps its picture. */
const [KEPT_JOBS, KEPT_REQUESTS] = [30, 1000];
const MAX_STANDOFF_M = 3;

export interface Admission {
  job: Job | ToolFailure;
  stopMark: string;
  repeated?: boolean;
}

const wrong = (reason: string): ToolFailure => new ToolFailure("out_of_range", reason);

function targetProblem({ query, objectId, standoffM }: Target): ToolFailure | undefined {
  if (!query && !objectId) return wrong("Name the thing, or give an object_id from a recent result.");
  return standoffM >= 0 && standoffM <= MAX_STANDOFF_M
    ? undefined
    : wrong(`The standoff_m must be from 0 to ${MAX_STANDOFF_M}.`);
}

function taskOf({ task }: WorkRequest): [tool: string, task: Task] | ToolFailure {
  switch (task.case) {
    case "goTo": {
      const { x, y, yaw = 0, frame } = task.value;
      return Number.isFinite(x + y + yaw) && frame !== GoalFrame.UNSPECIFIED
        ? ["GoTo", goTo(task.value)]
        : wrong("A goal needs a frame, and finite numbers.");
    }
    case "location":
      return task.value ? ["Navigation", goToPlace(task.value)] : wrong("The location is empty.");
    case "lookAround":
      return ["LookAround", lookAround];
    case "find":
      return targetProblem(task.value) ?? ["Find", find(task.value)];
    case "approach":
      return targetProblem(task.value) ?? ["Approach", approach(task.value)];
    default:
      return wrong("The request names no task that this service knows.");
  }
}

/** Makes a job of each request, and of each request id only one. */
export class Jobs {
  readonly #byId = new LRUCache<string, Job>({ max: KEPT_JOBS });
  readonly #byRequestId = new LRUCache<string, { task: WorkRequest["task"]; jobId: Promise<string | undefined> }>({
    max: KEPT_REQUESTS,
  });

  constructor(
    private readonly context: PeerContext,
    private readonly log: Logger,
  ) {}

  get running(): Job[] {
    return [...this.#byId.values()].filter(({ outcome }) => !outcome);
  }

  async admit(request: WorkRequest): Promise<Admission> {
    const { task, requestId, stopMark } = request;
    if (task.case === "jobId") return this.#known(task.value, stopMark);
    const first = this.#byRequestId.get(requestId);
    if (first) {
      const firstId = await first.jobId;
      // The first was refused, and so did nothing.
      if (!firstId) return this.admit(request);
      if (isDeepStrictEqual(first.task, task)) return { ...this.#known(firstId, stopMark), repeated: true };
      return {
        job: wrong("This request_id was already used for other work, so nothing moved. Give a new one, or none."),
        stopMark,
      };
    }
    const admission = this.#start(request);
    const jobId = admission.then(({ job }) => {
      if (job instanceof Job) return job.progress.jobId;
      this.#byRequestId.delete(requestId);
      return undefined;
    });
    if (requestId) this.#byRequestId.set(requestId, { task, jobId });
    return admission;
  }

  #known(jobId: string, stopMark: string): Admission {
    const job = this.#byId.get(jobId);
    if (job) return { job, stopMark: job.stopMark };
    return {
      job: wrong("There is no such job. It ended long ago, or the robot has restarted since. It is not running."),
      stopMark,
    };
  }

  async #start(request: WorkRequest): Promise<Admission> {
    const named = taskOf(request);
    if (named instanceof ToolFailure) return { job: named, stopMark: request.stopMark };
    const { peers, settings } = this.context;
    const { base, stopMark } = await HeldBase.open(peers.motion, request.stopMark, settings.jobs.lease_s);
    if (base instanceof ToolFailure) return { job: base, stopMark };
    const job = new Job(...named, base, stopMark, this.context, this.log);
    this.#byId.set(base.id, job);
    return { job, stopMark };
  }
}
