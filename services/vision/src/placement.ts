import type { MessageInitShape } from "@bufbuild/protobuf";
import { FailureCode, type Frame, Relation, SurfaceKind } from "@robot-control/contracts/common";
import type { InterpretPlacementResponseSchema } from "@robot-control/contracts/vision";
import { failure } from "@robot-control/frames";
import { type Box, iou } from "@robot-control/geometry";
import type { CallContext } from "@robot-control/rpc";
import type { Answer, Finder } from "./answer.ts";
import { excerpt } from "./hosted/model-error.ts";
import { KNOWN_RELATIONS, type PlaceRelation, readPlacePhrase } from "./language/place-phrase.ts";

export type PlacementAnswer = Exclude<MessageInitShape<typeof InterpretPlacementResponseSchema>, { $typeName: string }>;

const RELATIONS: Record<PlaceRelation, Relation> = {
  left: Relation.LEFT_OF,
  right: Relation.RIGHT_OF,
  front: Relation.IN_FRONT_OF,
  behind: Relation.BEHIND,
  beside: Relation.NEXT_TO,
  between: Relation.BETWEEN,
  on: Relation.ON_TOP_OF,
  inside: Relation.INSIDE,
};
const SURFACES = { floor: SurfaceKind.FLOOR, raised: SurfaceKind.RAISED };

/** Reads a place phrase, and finds the things that it names. `given` stands for one of them. */
export async function interpretPlacement(
  finder: Finder,
  { frame, query, given }: { frame: Frame; query: string; given?: Box | undefined },
  call: CallContext,
): Promise<PlacementAnswer> {
  const phrase = readPlacePhrase(query, Boolean(given));
  if (!phrase) {
    const unknown = `"${excerpt(query, 80)}" fits no known relation. Say ${KNOWN_RELATIONS}.`;
    // A model's point would take no account of the thing that the caller picked.
    if (!finder.point || given) return { failure: failure(FailureCode.OUT_OF_RANGE, unknown) };
    const { pixel, failure: fault } = await finder.point(frame, query, call);
    if (pixel) return { placement: { relation: Relation.AT_PIXEL, pixel } };
    return { failure: fault, note: `Without the hosted model, say ${KNOWN_RELATIONS}.` };
  }
  if (phrase.relation === "surface") {
    const surface = phrase.surface ? SURFACES[phrase.surface] : SurfaceKind.UNSPECIFIED;
    return { placement: { relation: Relation.ON_SURFACE, surface }, uncheckedWords: phrase.unchecked };
  }
  const { relation, anchors: names, distanceM } = phrase;
  const placed = (anchors: Box[]): PlacementAnswer["placement"] => ({
    relation: RELATIONS[relation],
    anchors,
    distanceM,
  });
  if (given && relation !== "between") return { placement: placed([given]) };

  const answers: Answer[] = [];
  for (const name of names) answers.push(await finder.locate(frame, name, call));
  const about = {
    uncheckedWords: answers.flatMap(({ match, uncheckedWords = [] }) => (match ? uncheckedWords : [])),
    note: answers.find(({ note }) => note)?.note,
  };
  const anchors = relation === "between" ? pairOf(answers, given) : answers.flatMap(({ match }) => match?.box ?? []);
  if (anchors.length === (relation === "between" ? 2 : 1)) {
    const others = answers.flatMap(({ otherMatches = [] }) => otherMatches);
    const found = [...answers.flatMap(({ match }) => match ?? []), ...others];
    const anchorDescriptions = anchors.flatMap((anchor) => found.find(({ box }) => box === anchor)?.description ?? []);
    return {
      ...about,
      placement: placed(anchors),
      anchorDescriptions,
      otherMatches: others.filter(({ box }) => !anchors.includes(box)),
    };
  }
  const missing = answers.filter(({ match }) => !match);
  const { failure: fault, candidates, uncheckedWords } = missing[given && missing.length > 1 ? 1 : 0] ?? {};
  const onlyOne = failure(
    FailureCode.NOT_FOUND,
    "Between needs two things, and only one fits. Name two different things.",
  );
  return { ...about, uncheckedWords, candidates, failure: fault ?? onlyOne };
}

/** Up to two different things. The given box takes the place of the first that was not found. */
function pairOf(answers: Answer[], given: Box | undefined): Box[] {
  const options = answers.map(({ match, otherMatches = [] }) =>
    match ? [match, ...otherMatches].map(({ box }) => box) : [],
  );
  if (options.length === 1) options.push(options[0]!);
  if (given) {
    const unfound = options.findIndex((boxes) => !boxes.length);
    const alike = options.findIndex((boxes) => boxes.some((box) => iou(box, given) > 0.5));
    options[unfound >= 0 ? unfound : Math.max(0, alike)] = [given];
  }
  const pairs = options[0]!.flatMap((one) => options[1]!.map((other) => [one, other]));
  return pairs.find(([one, other]) => iou(one!, other!) < 0.7) ?? [];
}
