import type { Failure, Frame } from "@robot-control/contracts/common";
import type { Candidate as Seen } from "@robot-control/contracts/vision";
import { type Candidate, failed, type Verdict } from "@robot-control/tools";
import type { Call } from "../call.ts";
import type { ShownPicture } from "../pictures/pictures.ts";
import { ToolFailure } from "../tool-failure.ts";
import type { Painter } from "./capture.ts";
import type { Robot } from "./handler.ts";
import { boxesOf, candidatesOf, identify, MAX_CANDIDATES } from "./things.ts";
import { sentences } from "./units.ts";

interface NoMatch {
  failure: Failure;
  candidates: Seen[];
  uncheckedWords: string[];
  note: string;
}

/** Shows the agent what the camera saw, with any candidates numbered, so that it can judge for itself. */
export async function showNoMatch(
  { failure, candidates, uncheckedWords, note }: NoMatch,
  frame: Frame,
  paint: Painter,
  call: Call,
  robot: Robot,
): Promise<{ result: Verdict & { candidates?: Candidate[]; unchecked_words: string[] }; picture: ShownPicture }> {
  const { code, message } = ToolFailure.from(failure);
  if (code !== "unsure" && code !== "not_found") throw new ToolFailure(code, sentences(message, note));
  const shown = candidates.slice(0, MAX_CANDIDATES);
  const [things, picture] = await Promise.all([
    identify(frame, shown, call, robot),
    paint({ kind: "candidates", boxes: boxesOf(shown) }),
  ]);
  const result = {
    ...failed(code, sentences(message, note)),
    candidates: things.length > 0 ? candidatesOf(things) : undefined,
    unchecked_words: uncheckedWords,
  };
  return { result, picture };
}
