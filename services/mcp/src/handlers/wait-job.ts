import type { Handler } from "../tools/handler.ts";
import { longWork } from "../tools/long-work.ts";

export const handle: Handler<"WaitJob"> = ({ job_id }, call, context) =>
  longWork({ case: "jobId", value: job_id }, undefined, call, context);
