import type { Place } from "@robot-control/contracts/world";
import type { Result } from "@robot-control/tools";
import { toPose } from "./units.ts";

export const toPlace = ({
  name,
  symbol,
  pose,
  onMap,
  problem,
}: Place): NonNullable<Result<"RecordMapLocation">["place"]> => ({
  name,
  symbol,
  pose: toPose(pose!),
  frame: onMap ? "map" : "odom",
  usable: !problem,
  problem: problem || undefined,
});
