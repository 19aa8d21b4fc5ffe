import { GoalFrame } from "@robot-control/contracts/skills";
import type { Handler } from "../tools/handler.ts";
import { longWork } from "../tools/long-work.ts";
import { radians } from "../tools/units.ts";

const FRAMES = { base_link: GoalFrame.BASE_LINK, odom: GoalFrame.ODOM, map: GoalFrame.MAP };

export const handle: Handler<"GoTo"> = ({ x, y, heading_deg, frame, request_id }, call, context) => {
  const value = { x, y, yaw: heading_deg === undefined ? undefined : radians(heading_deg), frame: FRAMES[frame] };
  return longWork({ case: "goTo", value }, request_id, call, context);
};
