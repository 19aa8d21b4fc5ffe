import { z } from "zod";
import { topic } from "../fields.ts";

export const navigation = z.strictObject({
  map_topic: topic("/map").describe("The localiser's map."),
  keepout_topic: topic("/keepout_filter_mask").describe("A map of where the robot must not go."),
});
