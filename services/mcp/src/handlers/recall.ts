import { recall } from "@robot-control/peers";
import { FindingPainter, reportFinding } from "../tools/finding.ts";
import type { Handler } from "../tools/handler.ts";

/** The rest of a call's time is for the view that vision is at, and for the position. */
const SEARCH_SHARE = 0.6;

export const handle: Handler<"Recall"> = async ({ query }, call, context) => {
  const painter = new FindingPainter("verify_image", call, context);
  const { finding, ageS } = await recall(
    query,
    1000 * SEARCH_SHARE * context.settings.mcp.call_timeout_s,
    call,
    context,
    painter,
  );
  const { result, picture } = reportFinding(finding, await painter.picture, false);
  const reason = `In a picture from ${Math.round(ageS)} s ago. ${result.reason}${finding.miss ? "" : " It may have been moved since."}`;
  return { result: { ...result, reason, age_s: Math.round(ageS) }, picture };
};
