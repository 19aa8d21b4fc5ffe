import type { BoxMask, Shape, ShapeName, Tone } from "@robot-control/depth";
import { type Box, bestFirst } from "@robot-control/geometry";
import type { NamedColour } from "../colour/names.ts";
import type { SurfaceName } from "../language/nouns.ts";

/** Where a thing is, in metres from the camera, with the camera's tilt taken out. */
export interface Place {
  ahead: number;
  left: number;
  up: number;
  /** What one pixel spans at that distance. */
  metresPerPixel: number;
}

/** All that is known of one thing in a frame, whatever the query. */
export interface SceneObject {
  box: Box;
  /** Unset where depth does not set it apart. */
  mask?: BoxMask | undefined;
  tones: Tone[];
  colours: NamedColour[];
  /** The detector's scores, by class. */
  names: Map<string, number>;
  /** Unset if only the detector saw it. */
  shape?: Shape | undefined;
  place?: Place | undefined;
  /** "level" where depth cannot tell a floor from a table. */
  standsOn?: SurfaceName | "level" | undefined;
  /** Set if the detector takes it for a floor, a wall or a table, or it is most of the picture. That is no "thing". */
  room?: SurfaceName | "wall" | "all" | undefined;
  /** It lies within a larger thing, as a label does. */
  isPart?: boolean;
  /** Set if it is itself a floor or a table top. */
  surface?: SurfaceName | undefined;
  /** How surely it is one whole thing, and not a fragment, a duplicate or noise: from 0 to 1. */
  presence: number;
  /** How likely it is to be asked about at all: near things in full view are, and clutter across the room is not. */
  salience: number;
  /** It lies in the background, well beyond the things at hand. */
  isAside?: boolean;
}

const SHAPE_WORDS: Record<ShapeName, string> = {
  box: "box-like thing",
  cylinder: "cylinder",
  ball: "ball",
  cup: "cup-like thing",
  bowl: "bowl-like thing",
};

export function clearestShape({ shape }: SceneObject): ShapeName | undefined {
  const [best] = bestFirst(Object.entries(shape?.like ?? {}), ([, like]) => like);
  return best && best[1] >= 0.5 ? (best[0] as ShapeName) : undefined;
}

/** Such as "yellow box-like thing, 12 × 5 × 4 cm". Depth's word comes first, as a detector must pick from its classes. */
export function describeObject(thing: SceneObject, checkedKind?: string): string {
  const [first, second] = thing.colours;
  const colour = second!.prominence > 0.7 * first!.prominence ? `${first!.name} and ${second!.name}` : first!.name;
  const [name, score = 0] = bestFirst([...thing.names], (entry) => entry[1])[0] ?? [];
  const shape = clearestShape(thing);
  const agrees = score >= 0.7 && (!shape || name === shape);
  const kind =
    thing.surface === "floor"
      ? "floor"
      : thing.surface
        ? "table top"
        : agrees
          ? name
          : shape
            ? SHAPE_WORDS[shape]
            : "thing";
  const size = thing.shape?.sidesM.map((side) => Math.max(1, Math.round(100 * side))).join(" × ");
  return `${colour} ${checkedKind ?? kind}${size ? `, ${size} cm` : ""}`;
}
