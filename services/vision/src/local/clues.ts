/** What is known of one box for one phrase. thresholds.ts gives each clue its weight. */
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
