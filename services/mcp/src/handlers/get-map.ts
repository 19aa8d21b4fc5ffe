import { answerOf } from "@robot-control/peers";
import { success } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";
import { toPlace } from "../tools/places.ts";
import { metres, rounded, toPose } from "../tools/units.ts";

const LEGEND =
  "x points right and y up. The robot is blue, with its nose ahead. White is free and grey unknown. Black is a wall or furniture, " +
  "orange low or overhanging, red a drop, and pink a keep-out zone. Places are green, and things purple.";

export const handle: Handler<"GetMap"> = async (_, call, { peers, pictures }) => {
  const { jpeg, pixelM, fix, places, things } = answerOf(
    await call.ask(peers.world, (world, options) => world.drawMap({}, options)),
  );
  const picture = await call.step("picture", () => pictures.show("map_image", jpeg));
  const frame = fix!.localised ? ("map" as const) : ("odom" as const);
  const result = {
    ...success(`The grid is in metres of the ${frame} frame: ${LEGEND}`),
    image: picture.path,
    frame,
    pose: toPose(fix!.pose!),
    metres_per_pixel: rounded(pixelM, 4),
    places: places.map(toPlace),
    things: things.map(({ description, position, ageS }, at) => ({
      number: at + 1,
      description,
      x: metres(position!.x),
      y: metres(position!.y),
      age_s: Math.round(ageS),
    })),
  };
  return { result, picture };
};
