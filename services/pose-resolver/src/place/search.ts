import type { Plane } from "@robot-control/depth";
import type { FreeSpaceRules } from "./free-space.ts";
import type { Area } from "./surface-map.ts";

/** What a relation asks for: where to look, and how to rank the spots there. */
export interface Search extends FreeSpaceRules {
  readonly plane: Plane;
  readonly area: Area;
  /** How much further than a level surface this one may stray from its plane. */
  readonly curveM?: number;
  /** In metres of error, so less is better. Infinity for a place that the words do not describe. */
  readonly misfit: (x: number, y: number) => number;
  /** The misfit that a spot within reach makes up for. */
  readonly reachWorthM: number;
  /** The room beyond the footprint that is still worth having. */
  readonly wantedRoomM: number;
  /** For messages, such as "to the right of it". */
  readonly words: string;
}

export const NO_FIT = Number.POSITIVE_INFINITY;
