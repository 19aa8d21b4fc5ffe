import { existsSync, readFileSync } from "node:fs";
import { writeWhole } from "@robot-control/config";
import { FailureCode } from "@robot-control/contracts/common";
import { z } from "zod";
import { Refusal } from "../refusal.ts";

export const anchored = z.object({
  frame: z.string(),
  pose: z.object({ x: z.number(), y: z.number(), yaw: z.number() }),
});

const schema = z.object({
  format: z.literal(1),
  places: z.array(anchored.extend({ name: z.string(), symbol: z.string(), isSymbolGiven: z.boolean().optional() })),
  /** Where the robot stood at its first move, on the map, and in which run of odometry. */
  start: anchored.extend({ run: z.string() }).optional(),
  /** For each of the vendor's files: the map that its places belong to, and the symbols that were deleted here. */
  vendor: z.record(z.string(), z.object({ frame: z.string().optional(), hidden: z.array(z.string()) })),
  /** The least recently used first. */
  maps: z.array(z.object({ id: z.string(), walls: z.array(z.number()).readonly() })),
});

export type Stored = z.output<typeof schema>;

/** places.json. One that cannot be read is never written over. */
export class PlaceFile {
  #stored: Stored | undefined;

  constructor(private readonly path: string) {}

  read(): Stored {
    try {
      this.#stored ??= existsSync(this.path)
        ? schema.parse(JSON.parse(readFileSync(this.path, "utf8").trim()))
        : { format: 1, places: [], vendor: {}, maps: [] };
      return this.#stored;
    } catch {
      const reason = `${this.path} is damaged, unreadable, or from a later release. It was left as it is. Mend it, or move it away to begin anew.`;
      throw new Refusal(FailureCode.UNAVAILABLE, reason);
    }
  }

  write(changes: Partial<Stored>): void {
    const next = { ...this.read(), ...changes };
    try {
      writeWhole(this.path, next);
    } catch (error) {
      throw new Refusal(FailureCode.UNAVAILABLE, `Nothing was saved. Check state.dir: ${(error as Error).message}`);
    }
    this.#stored = next;
  }
}
