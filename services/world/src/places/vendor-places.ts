import { readText } from "@robot-control/config";
import { checkedTransform, type PlanarPose, toPlanar } from "@robot-control/geometry";
import { parseDocument } from "yaml";
import { z } from "zod";

export interface VendorPlace {
  readonly name: string;
  readonly symbol: string;
  readonly pose: PlanarPose;
}

const number = z.union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())]);
const entry = z.object({
  name: z.union([z.string(), z.number()]).nullish(),
  position: z.object({ x: number, y: number }),
  orientation: z.object({ x: number.default(0), y: number.default(0), z: number, w: number }),
});
const table = z.record(z.string(), z.unknown());

/** Reads a `map_mapping.yaml` of either shape. `note` says what could not be read, and the rest still counts. */
export function readVendorPlaces(path: string): { places: VendorPlace[]; note: string } {
  let entries: Record<string, unknown>;
  let twiceAt: (number | undefined)[];
  try {
    const file = parseDocument(readText(path, "the vendor's places"));
    const [fault] = file.errors.filter(({ code }) => code !== "DUPLICATE_KEY");
    if (fault) throw fault;
    twiceAt = file.errors.map(({ linePos }) => linePos?.[0].line);
    const all = table.parse(file.toJS() ?? {});
    entries = "common_map_areas" in all ? table.parse(all.common_map_areas ?? {}) : all;
  } catch (error) {
    const cause =
      error instanceof z.ZodError ? "It does not map symbols to places" : (error as Error).message.split(/:?\n/)[0];
    return {
      places: [],
      note: `The vendor's places in ${path} were not read. ${cause?.replace(/\.$/, "")}. Correct the file, or navigation.vendor_places.`,
    };
  }
  const [places, unread] = [[] as VendorPlace[], [] as string[]];
  for (const [symbol, value] of Object.entries(entries)) {
    const { data } = entry.safeParse(value);
    const { x = 0, y = 0, z: zPart = 0, w = 0 } = data?.orientation ?? {};
    // Its quaternions are rounded.
    const size = Math.hypot(x, y, zPart, w);
    const transform =
      data && checkedTransform([data.position.x, data.position.y, 0], [x / size, y / size, zPart / size, w / size]);
    if (transform)
      places.push({ symbol: symbol.trim(), name: String(data.name ?? "").trim() || symbol, pose: toPlanar(transform) });
    else unread.push(symbol.slice(0, 20));
  }
  const notes = [
    twiceAt.length > 0 &&
      `In ${path}, a key comes again on line ${twiceAt.slice(0, 10).join(", ")}, and only the later one counts.`,
    unread.length > 0 &&
      `In ${path}, ${unread.slice(0, 10).join(", ")} lack a position or an orientation in numbers, and were left out.`,
    places.some(({ name }) => name.includes("\uFFFD")) && `Some names in ${path} are garbled. Save it as UTF-8.`,
  ];
  return { places, note: notes.filter(Boolean).join(" ") };
}
