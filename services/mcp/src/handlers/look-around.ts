import type { Handler } from "../tools/handler.ts";
import { longWork } from "../tools/long-work.ts";

export const handle: Handler<"LookAround"> = ({ request_id }, call, context) =>
  longWork({ case: "lookAround", value: {} }, request_id, call, context);
