// What is known of one box for one phrase. thresholds.ts gives each clue its weight.
import { type Box, boxArea, ramp, shareInside } from "@robot-control/geometry";
import { prominence } from "../colour/names.ts";
import type { Embedding } from "../detector/embedding.ts";
import type { WordModels } from "../detector/model.ts";
import type { Proposal } from "../detector/owl.ts";
import type { Description } from "../language/description.ts";
import type { Reading } from "./reading.ts";
import type { SceneObject } from "./scene-object.ts";
import { colourFit, looksWrong, shapeFit } from "./shape-fit.ts";

export interface Clues {
  /** OWL-ViT's logit for the phrase. */
  owlWords: number;
  /** Its logit for the everyday nouns that are most like the phrase. */
  owlKin: number;
  /** Its logit for the best everyday noun that names something else. */
  owlRival: number;
  /** How far the box scores behind the best. */
  behind: number;
  /** How far it scores ahead of every box elsewhere. */
  lead: number;
  /** How far it scores ahead of the last on the shortlist. */
  standsOut: number;
  /** A box around it fits about as well, so it may be a part. */
  isHeld: number;
  /** A box within it fits about as well, so it may be a group. */
  holds: number;
  /** It lies within something that depth or OWL-ViT takes for one whole thing, as a label does. */
  isOnAThing: number;
  /** It takes up most of the picture. */
  fillsPicture: number;
  /** The phrase gives a colour, and so says more. */
  hasColour: number;
  /** The thing's own pixels are mainly of another colour. */
  offColour: number;
  /** They show next to none of a colour that the phrase gives. */
  lacksColour: number;
  /** Depth shows a solid with this outline. */
  isSolid: number;
  /** Depth shows the shape that the noun stands for. */
  hasShape: number;
  /** Depth clearly shows another shape. */
  offShape: number;
  /** SigLIP's logits are lower for Chinese than for the same words in English. */
  isForeign: number;
  /** SigLIP's logit for the phrase. */
  siglipWords: number;
  /** How far, by SigLIP, the best noun that names something else is ahead of the phrase. */
  siglipBehind: number;
  /** How far the phrase fits worse than its bare noun, which means that its other words are untrue. */
  siglipMisfit: number;
}

export type Weights = Partial<Clues> & { base: number };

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
