import type { Frame } from "@robot-control/contracts/common";
import { type Result, success } from "@robot-control/tools";
import type { Call } from "../call.ts";
import type { ShownPicture } from "../pictures/pictures.ts";
import { ToolFailure } from "../tool-failure.ts";
import { askVision } from "./ask-vision.ts";
import { capture, painterFor } from "./capture.ts";
import type { Answer, Handler, Robot } from "./handler.ts";
import { showNoMatch } from "./no-match.ts";
import { boxesOf, candidatesOf, caveats, identify, MAX_CANDIDATES, measure, type Thing } from "./things.ts";
import { sentences } from "./units.ts";

type Found = Answer<Result<"GetBbox">>;

interface Finding {
  frame: Frame;
  picture: ShownPicture;
  /** The match, and then the other matches. */
  things: Thing[];
  uncheckedWords: string[];
  note: string;
}

const AS_SEEN_THEN = "The box and the picture are from when it was seen. If it may have moved, ask with a query.";

function report({ frame, picture, things, uncheckedWords, note }: Finding, needsPosition: boolean): Found {
  const [match, ...others] = things;
  const { candidate, distanceM, problem } = match!;
  const verdict =
    problem && (needsPosition || problem.code === "stale_frame")
      ? problem.verdict
      : success(
          sentences(
            `Found: ${candidate.description || "a match"}${problem ? "" : `, ${distanceM} m away`}.`,
            ...caveats(uncheckedWords, others.length),
            problem && `It has no position. ${problem.message}`,
            note,
          ),
        );
  const result = {
    ...verdict,
    bbox: candidate.bbox,
    verify_image: picture.path,
    width: frame.width,
    height: frame.height,
    object_id: candidate.object_id,
    position: candidate.position,
    bearing_deg: candidate.bearing_deg,
    distance_m: distanceM,
    other_matches: candidatesOf(others),
    unchecked_words: uncheckedWords,
  };
  return { result, picture, frame };
}

async function lookFor(query: string, needsPosition: boolean, call: Call, robot: Robot): Promise<Found> {
  const { frame } = await capture(call, robot);
  if (needsPosition && frame.missingGeometry) throw ToolFailure.from(frame.missingGeometry);
  const paint = painterFor(frame, "verify_image", call, robot);
  const seen = await askVision(frame, call, robot, (vision, frame, options) =>
    vision.locate({ frame, query }, options),
  );
  if (seen.failure) {
    const { result, picture } = await showNoMatch({ ...seen, failure: seen.failure }, frame, paint, call, robot);
    const { width, height } = frame;
    return { result: { ...result, verify_image: picture.path, width, height }, picture, frame };
  }

  const others = seen.otherMatches.slice(0, MAX_CANDIDATES);
  const [things, picture] = await Promise.all([
    identify(frame, [seen.match!, ...others], call, robot),
    paint({ kind: "match", match: seen.match!.box!, others: boxesOf(others) }),
  ]);
  return report({ frame, picture, things, uncheckedWords: seen.uncheckedWords, note: seen.note }, needsPosition);
}

/** In the thing's own frame, as no new picture could prove which of two alike things is the one. */
async function measureAgain(id: string, needsPosition: boolean, call: Call, robot: Robot): Promise<Found> {
  const { frame, thing } = robot.keptFrames.find(id, "object_id");
  const paint = painterFor(frame, "verify_image", call, robot);
  const [things, picture] = await Promise.all([
    measure(frame, [thing], [id], call, robot),
    paint({ kind: "match", match: thing.box!, others: [] }),
  ]);
  return report({ frame, picture, things, uncheckedWords: [], note: AS_SEEN_THEN }, needsPosition);
}

const findThing =
  (needsPosition: boolean): Handler<"GetBbox" | "GetTargetDist"> =>
  ({ query, object_id }, call, robot) =>
    object_id === undefined
      ? lookFor(query!, needsPosition, call, robot)
      : measureAgain(object_id, needsPosition, call, robot);

export const getBbox = findThing(false);

export const getTargetDist = findThing(true);
