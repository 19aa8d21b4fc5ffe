import { answerOf } from "@robot-control/peers";
import { success } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";
import { toPlace } from "../tools/places.ts";
import { sentences } from "../tools/units.ts";

export const handle: Handler<"RecordMapLocation"> = async (args, call, { peers }) => {
  const { place, replaced } = answerOf(await call.ask(peers.world, (world, options) => world.savePlace(args, options)));
  const reason = sentences(
    `Saved this place as "${place!.name}".`,
    replaced.length > 0 && `It replaces the earlier "${replaced.join('" and "')}".`,
    !place!.onMap && "There is no map, so it drifts with odometry, and is lost when the base's driver restarts.",
  );
  return { result: { ...success(reason), place: toPlace(place!) } };
};
