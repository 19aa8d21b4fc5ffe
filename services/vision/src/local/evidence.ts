// Works out the clues of one box for one phrase.
import { type Box, boxArea, ramp, shareInside } from "@robot-control/geometry";
import { prominence } from "../colour/names.ts";
import type { Embedding } from "../detector/embedding.ts";
import type { WordModels } from "../detector/model.ts";
import type { Proposal } from "../detector/owl.ts";
import type { Description } from "../language/description.ts";
import type { Clues, Weights } from "./clues.ts";
import type { Reading } from "./reading.ts";
import type { SceneObject } from "./scene-object.ts";
import { colourFit, looksWrong, shapeFit } from "./shape-fit.ts";

/** One of OWL-ViT's boxes, with its logits for a phrase. */
export interface Listed {
  proposal: Proposal;
  box: Box;
  owlWords: number;
  owlKin: number;
  score: number;
}

/** Where several are expected, as for "the left cup", a box's like must not count against it. It gets a usual lead. */
const LEAD_AMONG_SEVERAL = 1.5;

export const isWithin = (part: Box, whole: Box): boolean =>
  shareInside(part, whole) > 0.8 && 1.3 * boxArea(part) < boxArea(whole);

export const areApart = (one: Box, other: Box): boolean =>
  shareInside(one, other) < 0.5 && shareInside(other, one) < 0.5;

export const expectsSeveral = ({ orders, relations, plural }: Description): boolean =>
  plural || orders.length > 0 || relations.some(({ name }) => name !== "part");

/** All but SigLIP's. `shortlist` has the best first. */
export function firstClues(
  { proposal, box, owlWords, owlKin, score }: Listed,
  shortlist: Listed[],
  thing: SceneObject,
  description: Description,
  { rivals, isForeign }: Reading,
): Partial<Clues> {
  const { colours, partColours, noun } = description;
  const last = shortlist.at(-1)!.score;
  const bestOf = (test: (other: Box) => boolean): number => shortlist.find((it) => test(it.box))?.score ?? -Infinity;
  const lead =
    score -
    Math.max(
      last,
      bestOf((other) => areApart(other, box)),
    );
  const lacks = [...colours, ...partColours].map((colour) => ramp(prominence(thing.tones, colour), 0.12, 0.01));
  const isPart = description.relations.some(({ name }) => name === "part");
  const isOneOfSeveral = expectsSeveral(description);
  return {
    owlWords,
    owlKin,
    owlRival: Math.max(...rivals.map((at) => proposal.nounLogits[at]!)),
    behind: shortlist[0]!.score - score,
    lead: isOneOfSeveral ? Math.max(lead, LEAD_AMONG_SEVERAL + score - shortlist[0]!.score) : lead,
    standsOut: score - last,
    isHeld: ramp(bestOf((other) => isWithin(box, other)) - score, -4, 0),
    holds: description.plural ? 0 : ramp(bestOf((other) => isWithin(other, box)) - score, -4, 0),
    isOnAThing: Number(!isPart && Boolean(thing.isPart)),
    fillsPicture: Number(thing.room === "all"),
    hasColour: Number(colours.length > 0),
    offColour: 1 - colourFit(thing, colours, partColours),
    lacksColour: Math.max(0, ...lacks),
    isSolid: Number(Boolean(thing.shape)),
    hasShape: shapeFit(thing, noun),
    offShape: Number(looksWrong(thing, noun)),
    isForeign: Number(isForeign),
  };
}

export function cropClues(crop: Embedding, { checker }: WordModels, reading: Reading): Partial<Clues> {
  const logit = (words: Embedding): number => checker!.logit(crop, words);
  const siglipWords = logit(reading.checker!.looks);
  const own = Math.max(siglipWords, logit(reading.checker!.kind));
  const siglipBehind = Math.max(0, ...reading.rivals.map((at) => logit(checker!.nouns[at]!) - own));
  const siglipMisfit = Math.max(0, logit(reading.checker!.name) - siglipWords);
  return { siglipWords, siglipBehind, siglipMisfit };
}

/** The log odds that the box is the thing. */
export const oddsOf = (clues: Partial<Clues>, weights: Weights): number =>
  (Object.keys(clues) as (keyof Clues)[]).reduce((odds, it) => odds + clues[it]! * (weights[it] ?? 0), weights.base);
