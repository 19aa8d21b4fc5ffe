import type { Handler } from "../tools/handler.ts";
import { longWork } from "../tools/long-work.ts";

export const handle: Handler<"Approach"> = ({ query, object_id, standoff_m, request_id }, call, context) =>
  longWork(
    { case: "approach", value: { query, objectId: object_id, standoffM: standoff_m } },
    request_id,
    call,
    context,
  );
