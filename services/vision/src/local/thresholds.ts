// Every number that decides between a box, `unsure` and `not_found`. docs/vision-evaluation.md says how they were set.
import type { Weights } from "./evidence.ts";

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
export const SHORTLIST = 12;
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
/** What an anchor gains. Who says "the cup on the tray" takes the tray for granted. */
export const PRESUMED = 1.2;
/** The log odds from which a box cannot be ruled out, is given, and is given even beside its like. */
export const ODDS = {
  full: { possible: -3.2, sure: -0.7, plain: 2 },
  small: { possible: -2.5, sure: 0, plain: 2 },
};
/** A logistic regression over the clues in evidence.ts, before SigLIP's check and after it. */
export const WEIGHTS: Record<"unchecked" | "checked", Weights> = {
  unchecked: {
    base: -1.61,
    owlWords: 0.41,
    owlKin: 0.22,
    owlRival: -0.49,
    behind: -0.08,
    lead: 0.32,
    standsOut: 0.23,
    isHeld: -0.02,
    holds: -0.09,
    isOnAThing: -0.07,
    fillsPicture: -1.22,
    offShape: -2.04,
    hasColour: 1.02,
    offColour: -3.69,
    lacksColour: -1.31,
    isSolid: 0.54,
    hasShape: 0.86,
  },
  checked: {
    base: 0.38,
    owlWords: 0.17,
    owlRival: -0.4,
    behind: -0.23,
    lead: 0.31,
    isHeld: -0.58,
    holds: -0.39,
    isOnAThing: -0.29,
    fillsPicture: -0.61,
    offShape: -1.75,
    hasColour: 0.37,
    offColour: -2.33,
    lacksColour: -1.4,
    isSolid: 0.95,
    hasShape: 0.41,
    isForeign: 1.0,
    siglipWords: 0.35,
    siglipRank: -0.47,
  },
};
/** An everyday noun this like the phrase's own is another word for it, and so is no rival. */
export const SYNONYM = 0.6;
/** OWL-ViT's logit for its best everyday noun: from where a box may be a thing, to where it surely is one. */
export const THING_LOGITS = [-3, -0.7] as const;
/** What is left of a box's presence as a "thing": too little to count, or just enough to raise a doubt. */
export const PRESENCE = { partOrGroup: 0.2, doubtful: 0.4 };
