import type { Picture } from "@robot-control/frames";
import { type Box, bestFirst, iou, ramp } from "@robot-control/geometry";
import type { Embedding } from "../detector/embedding.ts";
import type { Detection } from "../detector/model.ts";
import type { Proposal } from "../detector/owl.ts";
import { EVERYDAY_NOUNS, ROOM_NOUNS } from "../language/everyday-nouns.ts";
import type { Reader } from "./reading.ts";
import type { SceneObject } from "./scene-object.ts";
import { NAMING_LOGIT, SAME_THING_IOU, THING_LOGITS } from "./thresholds.ts";

/** What the models of words have seen of one frame. It grows with each query, so later ones are quicker. */
export class FrameEmbeddings {
  readonly #things = new Map<Proposal, SceneObject>();
  readonly #crops = new Map<Proposal, Embedding>();

  constructor(
    readonly reader: Reader,
    readonly proposals: Proposal[],
    private readonly picture: Picture,
    private readonly thingIn: (detection: Detection) => SceneObject,
  ) {}

  thingOf(proposal: Proposal): SceneObject {
    if (!this.#things.has(proposal)) this.#things.set(proposal, this.thingIn(detectionOf(proposal)));
    return this.#things.get(proposal)!;
  }

  async cropOf(proposal: Proposal): Promise<Embedding> {
    const crop = this.#crops.get(proposal) ?? (await this.reader.models.checker!.look(this.picture, proposal.box));
    this.#crops.set(proposal, crop);
    return crop;
  }
}

/** The best few, with one box for each thing. */
export function bestBoxes<Item extends { box: Box }>(
  items: Item[],
  score: (item: Item) => number,
  most: number,
): Item[] {
  const kept: Item[] = [];
  for (const item of bestFirst(items, score)) {
    if (!kept.some(({ box }) => iou(box, item.box) > SAME_THING_IOU)) kept.push(item);
    if (kept.length === most) break;
  }
  return kept;
}

export const topLogit = ({ nounLogits }: Proposal): number => nounLogits.reduce((top, it) => Math.max(top, it));

function detectionOf(proposal: Proposal): Detection {
  const logit = topLogit(proposal);
  const noun = EVERYDAY_NOUNS[proposal.nounLogits.indexOf(logit)]!;
  // Below this its best noun is mostly wrong, and would mislead whoever picks among the candidates.
  const name = logit > NAMING_LOGIT || ROOM_NOUNS.has(noun) ? noun : "thing";
  return { box: proposal.box, scores: new Map([[name, ramp(logit, ...THING_LOGITS)]]) };
}

/** The boxes that hold some everyday thing, whatever is asked. */
export function everydayThings(proposals: Proposal[], most: number): Detection[] {
  const likely = proposals.filter((proposal) => topLogit(proposal) > THING_LOGITS[0]);
  return bestBoxes(likely, topLogit, most).map(detectionOf);
}
