// Every number that decides between a box, `unsure` and `not_found`. docs/vision-evaluation.md says how they were set.
import type { Weights } from "./clues.ts";

/** A thing fits when its kind, its colour and its setting together come to this. */
export const SURE = 0.5;
/** A thing that scores this share of the best one's fits as well as it does, within the noise. */
export const AS_GOOD = 0.8;
/** Of several that fit alike, one is given only if each fits this plainly. */
export const PLAINLY = 0.92;
/** Under this, nothing in view is worth a second look, and the thing is absent. */
export const WORTH_A_LOOK = 0.1;

/** Two boxes that overlap by this much are one thing. */
export const SAME_THING_IOU = 0.55;
/** A model's box takes the outline of a solid in depth that it overlaps by this much. */
export const SNAP_IOU = 0.6;
/** So many of OWL-ViT's boxes are weighed for a phrase. The right one is hardly ever further down. */
export const SHORTLIST = 20;
/** SigLIP's checks for one phrase. Each costs a quarter of looking at the frame, but "the left cup" needs every cup. */
export const MOST_CHECKS = { one: 4, several: 8, unanswered: 8 };
/** Once one box is sure, those this far behind the likeliest, in log odds, are not checked. */
export const OUT_OF_THE_RUNNING = { one: 3, several: 5 };
/** How far behind the best box, in log odds, another is still the same kind of thing, and where it no longer is. */
export const LIKE_THE_BEST = { one: [0.3, 2], several: [2.5, 5] } as const;
/** Of two things this close in log odds, the first is right only about half the time. */
export const TOO_CLOSE = 1;
/** What a box gains, in log odds, by being where the phrase says that the thing is. */
export const ANCHORED = 1;
/** In a phrase with a relation, log odds past these count for little. */
export const SURE_ENOUGH = 0.5;
/** The log odds that a box loses for each unit of the logarithm of its relation's fit. */
export const PLACE_WEIGHT = 7;
/** Past this `lacksColour`, half of the boxes that the models are sure of are wrong. */
export const NO_SUCH_COLOUR = 0.75;
/** With no SigLIP, a box is of another kind if OWL-ViT puts another noun this many logits ahead. */
export const OTHER_KIND = 2;
/** What an anchor gains. Who says "the cup on the tray" takes the tray for granted. */
export const PRESUMED = 1.2;
/** The log odds from which a box cannot be ruled out, is given, and is given even beside its like. */
export const ODDS = {
  full: { possible: -3.2, sure: -0.7, plain: 2 },
  small: { possible: -2.5, sure: 0, plain: 2 },
};
/** A logistic regression over the clues in clues.ts, before SigLIP's check and after it. */
export const WEIGHTS: Record<"unchecked" | "checked", Weights> = {
  unchecked: {
    base: -1.89,
    owlWords: 0.4,
    owlKin: 0.17,
    owlRival: -0.51,
    behind: -0.13,
    lead: 0.31,
    standsOut: 0.21,
    isHeld: -0.2,
    holds: 0.03,
    isOnAThing: -0.06,
    fillsPicture: -1.72,
    offShape: -2.0,
    hasColour: 1.3,
    offColour: -3.02,
    lacksColour: -1.28,
    isSolid: 0.3,
    hasShape: 0.51,
  },
  checked: {
    base: 0.76,
    owlWords: 0.2,
    owlRival: -0.29,
    behind: -0.3,
    lead: 0.23,
    isHeld: -0.55,
    holds: -0.3,
    isOnAThing: -0.26,
    fillsPicture: -1.23,
    offShape: -1.72,
    hasColour: 0.54,
    offColour: -1.45,
    lacksColour: -1.18,
    isSolid: 0.64,
    hasShape: 0.21,
    isForeign: 0.97,
    siglipWords: 0.32,
    siglipBehind: -0.3,
    siglipMisfit: -0.58,
  },
};
/** An everyday noun this like the phrase's own is another word for it, and so is no rival. */
export const SYNONYM = 0.6;
/** OWL-ViT's logit for its best everyday noun: from where a box may be a thing, to where it surely is one. */
export const THING_LOGITS = [-3, -0.7] as const;
/** From this logit on, a candidate is described by that noun. */
export const NAMING_LOGIT = 0;
/** What is left of a box's presence as a "thing": too little to count, or just enough to raise a doubt. */
export const PRESENCE = { partOrGroup: 0.2, doubtful: 0.4 };
