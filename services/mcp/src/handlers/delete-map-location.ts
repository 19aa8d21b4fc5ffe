import { answerOf } from "@robot-control/peers";
import { success } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";
import { toPlace } from "../tools/places.ts";

export const handle: Handler<"DeleteMapLocation"> = async (args, call, { peers }) => {
  const { place } = answerOf(await call.ask(peers.world, (world, options) => world.deletePlace(args, options)));
  return { result: { ...success(`Deleted the place "${place!.name}".`), place: toPlace(place!) } };
};
