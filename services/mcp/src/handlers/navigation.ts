import type { Handler } from "../tools/handler.ts";
import { longWork } from "../tools/long-work.ts";

export const handle: Handler<"Navigation"> = ({ location, request_id }, call, context) =>
  longWork({ case: "location", value: location }, request_id, call, context);
