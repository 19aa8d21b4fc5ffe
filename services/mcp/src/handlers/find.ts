import type { Handler } from "../tools/handler.ts";
import { longWork } from "../tools/long-work.ts";

export const handle: Handler<"Find"> = ({ query, object_id, request_id }, call, context) =>
  longWork({ case: "find", value: { query, objectId: object_id } }, request_id, call, context);
