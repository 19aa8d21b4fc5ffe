import { dirname, resolve } from "node:path";
import { readText, SettingsError } from "@robot-control/config";
import { parse } from "yaml";
import { z } from "zod";
import { readMapImage } from "./map-image.ts";
import { FREE, type MapGrid, mapGrid, OCCUPIED, UNKNOWN } from "./occupancy-grid.ts";

const share = z.number("a number from 0 to 1").min(0).max(1);
const coordinate = z.number("three numbers: [x, y, yaw]").min(-1e7).max(1e7);

/** Each message says what was expected. */
const DESCRIPTION = z.object(
  {
    image: z.string("the path of a PGM or a PNG").min(1),
    resolution: z.number("the side of a cell in metres, from 0.005 to 1").min(0.005).max(1),
    origin: z.tuple([coordinate, coordinate, coordinate], "three numbers: [x, y, yaw]"),
    negate: z.literal([0, 1, false, true], "0 or 1").default(0),
    occupied_thresh: share.default(0.65),
    free_thresh: share.default(0.196),
    mode: z
      .string("trinary, scale or raw")
      .toLowerCase()
      .pipe(z.enum(["trinary", "scale", "raw"], "trinary, scale or raw"))
      .default("trinary"),
  },
  "a YAML file with image, resolution and origin, as map_saver writes it",
);
type Description = z.output<typeof DESCRIPTION>;

function readDescription(path: string): Description {
  const refuse = (problem: string) => new SettingsError(`Cannot use the map ${path}: ${problem}.`);
  if (/\.(pgm|png)$/i.test(path)) throw refuse("that is its image. Name the YAML file that lies beside it");
  const text = readText(path, "the map");
  let fields: Record<PropertyKey, unknown>;
  try {
    fields = parse(text, { logLevel: "error" });
  } catch (error) {
    throw refuse(`it is not valid YAML (${(error as Error).message.split(/:?\n/)[0]}). Correct that line`);
  }
  const { data, error } = DESCRIPTION.safeParse(fields);
  if (error) {
    const {
      path: [key],
      message,
    } = error.issues[0]!;
    if (key === undefined) throw refuse(`it describes no map. Name ${message}`);
    throw refuse(`${String(key)} is ${JSON.stringify(fields[key])?.slice(0, 80) ?? "missing"}. Set it to ${message}`);
  }
  if (data.mode !== "raw" && data.free_thresh >= data.occupied_thresh) {
    throw refuse("free_thresh is not below occupied_thresh. Swap or change them");
  }
  return data;
}

function cellOf(shade: number, { mode, negate, occupied_thresh, free_thresh }: Description): number {
  if (Number.isNaN(shade)) return UNKNOWN;
  if (mode === "raw") return Math.round(255 * shade) <= OCCUPIED ? Math.round(255 * shade) : UNKNOWN;
  const occupancy = negate ? shade : 1 - shade;
  if (occupancy > occupied_thresh) return OCCUPIED;
  if (occupancy < free_thresh) return FREE;
  return mode === "scale"
    ? Math.round((OCCUPIED * (occupancy - free_thresh)) / (occupied_thresh - free_thresh))
    : UNKNOWN;
}

/** Reads a ROS map: a YAML file, and the image that it names. Throws a `SettingsError` if it cannot be used. */
export function readMapFile(path: string): MapGrid {
  const description = readDescription(path);
  const imagePath = resolve(dirname(path), description.image);
  try {
    const { width, height, shadeAt } = readMapImage(imagePath);
    const data = new Int8Array(width * height);
    // An image begins at its top, and a map at its bottom.
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        data[row * width + column] = cellOf(shadeAt((height - 1 - row) * width + column), description);
      }
    }
    const [x, y, yaw] = description.origin;
    return mapGrid({ x, y, yaw }, description.resolution, width, data);
  } catch (error) {
    throw new SettingsError(`Cannot use the image ${imagePath} of the map ${path}: ${(error as Error).message}.`);
  }
}
