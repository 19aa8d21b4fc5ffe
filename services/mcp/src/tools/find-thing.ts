import { type Result, success } from "@robot-control/tools";
import type { Call } from "../call.ts";
import { drawMatch } from "../pictures/draw.ts";
import { ToolFailure } from "../tool-failure.ts";
import { askVision } from "./ask-vision.ts";
import { capture, painterFor } from "./capture.ts";
import type { Answer, Handler, Robot } from "./handler.ts";
import { showNoMatch } from "./no-match.ts";
import { boxesOf, candidatesOf, caveats, identify, MAX_CANDIDATES } from "./things.ts";
import { sentences } from "./units.ts";

async function findThing(
  query: string,
  needsPosition: boolean,
  call: Call,
  robot: Robot,
): Promise<Answer<Result<"GetBbox">>> {
  const { frame } = await capture(call, robot);
  if (needsPosition && frame.missingGeometry) throw ToolFailure.from(frame.missingGeometry);
  const size = { width: frame.width, height: frame.height };
  const paint = painterFor(frame, "verify_image", call, robot);
  const seen = await askVision(frame, call, robot, (vision, frame, options) =>
    vision.locate({ frame, query }, options),
  );
  if (seen.failure) {
    const { result, picture } = await showNoMatch({ ...seen, failure: seen.failure }, frame, paint, call, robot);
    return { result: { ...result, verify_image: picture.path, ...size }, picture, frame };
  }

  const others = seen.otherMatches.slice(0, MAX_CANDIDATES);
  const [[match, ...otherThings], picture] = await Promise.all([
    identify(frame, [seen.match!, ...others], call, robot),
    paint((canvas) => drawMatch(canvas, seen.match!.box!, boxesOf(others))),
  ]);
  const { candidate, distanceM, problem } = match!;
  const verdict =
    problem && (needsPosition || problem.code === "stale_frame")
      ? problem.verdict
      : success(
          sentences(
            `Found: ${candidate.description || "a match"}${problem ? "" : `, ${distanceM} m away`}.`,
            ...caveats(seen.uncheckedWords, others.length),
            problem && `It has no position. ${problem.message}`,
            seen.note,
          ),
        );
  const result = {
    ...verdict,
    bbox: candidate.bbox,
    verify_image: picture.path,
    ...size,
    object_id: candidate.object_id,
    position: candidate.position,
    distance_m: distanceM,
    other_matches: candidatesOf(otherThings),
    unchecked_words: seen.uncheckedWords,
  };
  return { result, picture, frame };
}

export const getBbox: Handler<"GetBbox"> = ({ query }, call, robot) => findThing(query, false, call, robot);

export const getTargetDist: Handler<"GetTargetDist"> = ({ query }, call, robot) => findThing(query, true, call, robot);
