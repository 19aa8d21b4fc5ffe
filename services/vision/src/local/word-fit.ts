import { bestFirst, boxArea, ramp, shareInside } from "@robot-control/geometry";
import { logitOf, type Proposal } from "../detector/owl.ts";
import type { Description } from "../language/description.ts";
import type { Clues } from "./clues.ts";
import { cropClues, expectsSeveral, firstClues, type Listed, oddsOf } from "./evidence.ts";
import { bestBoxes, type FrameEmbeddings } from "./frame-embeddings.ts";
import type { Reading } from "./reading.ts";
import type { Fit, Setting } from "./scene.ts";
import type { SceneObject } from "./scene-object.ts";
import { postureFit } from "./shape-fit.ts";
import {
  ANCHORED,
  LIKE_THE_BEST,
  MOST_CHECKS,
  NO_SUCH_COLOUR,
  ODDS,
  OTHER_KIND,
  OUT_OF_THE_RUNNING,
  PLACE_WEIGHT,
  PRESUMED,
  SHORTLIST,
  SURE,
  SURE_ENOUGH,
  TOO_CLOSE,
  WEIGHTS,
} from "./thresholds.ts";

interface Weighed {
  proposal: Proposal;
  thing: SceneObject;
  clues: Partial<Clues>;
  odds: number;
  isChecked: boolean;
}

const chance = (odds: number): number => 1 / (1 + Math.exp(-odds));

/** OWL-ViT's best boxes for a phrase. With `wholes`, only parts of those things count. */
function shortlist(
  embeddings: FrameEmbeddings,
  description: Description,
  reading: Reading,
  wholes?: SceneObject[],
): Weighed[] {
  const isPart = ({ box }: Proposal): boolean =>
    wholes?.some((whole) => shareInside(box, whole.box) > 0.6 && boxArea(box) < 0.6 * boxArea(whole.box)) ?? true;
  const all = embeddings.proposals.filter(isPart).map((proposal): Listed => {
    const [owlWords, owlKind] = [logitOf(proposal, reading.proposer.looks), logitOf(proposal, reading.proposer.kind)];
    const owlKin = Math.max(...reading.kin.map((at) => proposal.nounLogits[at]!));
    return { proposal, box: proposal.box, owlWords, owlKin, score: owlWords + Math.max(owlKind, owlKin - 1) };
  });
  return bestBoxes(all, ({ score }) => score, SHORTLIST).map((listed, _, best) => {
    const thing = embeddings.thingOf(listed.proposal);
    const clues = firstClues(listed, best, thing, description, reading);
    return { proposal: listed.proposal, thing, clues, odds: oddsOf(clues, WEIGHTS.unchecked), isChecked: false };
  });
}

async function check(embeddings: FrameEmbeddings, weighed: Weighed, reading: Reading): Promise<void> {
  Object.assign(weighed.clues, cropClues(await embeddings.cropOf(weighed.proposal), embeddings.reader.models, reading));
  [weighed.odds, weighed.isChecked] = [oddsOf(weighed.clues, WEIGHTS.checked), true];
}

/** Has SigLIP look at the likeliest boxes, until the rest are out of the running. */
async function checkTheLikeliest(
  embeddings: FrameEmbeddings,
  all: Weighed[],
  description: Description,
  reading: Reading,
  setting: Setting,
  isAnswer: (it: Weighed) => boolean,
): Promise<void> {
  const among = description.orders.length || description.plural ? "several" : "one";
  const promise = ({ odds, thing }: Weighed): number => odds + 2 * Math.log(setting.fit(thing) + 0.02);
  const queue = bestFirst(all, promise).map((weighed) => ({ weighed, promised: promise(weighed) }));
  for (const [rank, { weighed, promised }] of queue.slice(0, MOST_CHECKS.unanswered).entries()) {
    const hasAnswer = all.some(isAnswer);
    if (hasAnswer && (rank >= MOST_CHECKS[among] || promised < queue[0]!.promised - OUT_OF_THE_RUNNING[among])) return;
    await check(embeddings, weighed, reading);
  }
}

/** The models never overrule a thing's own pixels, and its colour never stands in for its kind. */
const isBarred = ({ clues, isChecked }: Weighed): boolean =>
  clues.lacksColour! > NO_SUCH_COLOUR || (!isChecked && clues.owlRival! - clues.owlKin! > OTHER_KIND);

/** How the likeliest boxes stand against a description, by the models of words. */
export async function wordFits(
  embeddings: FrameEmbeddings,
  description: Description,
  setting: Setting,
  isAnchor: boolean,
): Promise<Fit[]> {
  const reading = await embeddings.reader.read(description);
  const all = shortlist(embeddings, description, reading, setting.wholes);
  const limits = ODDS[reading.checker ? "full" : "small"];
  const sure = limits.sure - (isAnchor ? PRESUMED : 0);
  const isAnswer = (it: Weighed): boolean => it.isChecked && it.odds > sure && setting.fit(it.thing) >= SURE;
  if (reading.checker) await checkTheLikeliest(embeddings, all, description, reading, setting, isAnswer);

  const judged = all.filter(({ isChecked }) => isChecked || !reading.checker);
  const fitOf = ({ thing }: Weighed): number => setting.fit(thing) * postureFit(thing, description);
  const oddsIn = (it: Weighed): number => it.odds + (setting.isAnchored ? ANCHORED * ramp(fitOf(it), 0.4, 0.8) : 0);
  // Among things that surely fit, a relation picks by place, and not by which is the finest example.
  const capOf = (it: Weighed): number =>
    description.relations.length && !setting.wholes ? SURE_ENOUGH + 0.2 * it.odds : Infinity;
  const placedOdds = (it: Weighed): number =>
    Math.min(oddsIn(it), capOf(it)) + PLACE_WEIGHT * Math.log(fitOf(it) + 0.02);
  const [leader] = bestFirst(judged, placedOdds);
  if (!leader) return [];
  const best = oddsIn(leader);
  // In "small red box", being small does not make up for being less red.
  const onlyPrefers = description.colours.length && description.orders.length && !description.extreme;
  const [alike, unlike] = LIKE_THE_BEST[expectsSeveral(description) && !onlyPrefers ? "several" : "one"];
  const own = (it: Weighed): number =>
    chance(oddsIn(it) - sure) * ramp(best - oddsIn(it), unlike, alike) * (judged.includes(it) ? 1 : 0.9 * SURE);
  // People use "behind" and "next to" loosely, so of the things that fit, the one that is most so counts as wholly so.
  const bestPlaced = Math.max(0, ...all.filter((it) => own(it) >= SURE).map(({ thing }) => setting.fit(thing)));
  return all.map((it): Fit => {
    const placed = Math.min(1, fitOf(it) / (bestPlaced > 0.8 * SURE && !setting.unchecked.length ? bestPlaced : 1));
    const odds = oddsIn(it) + Math.log(placed + 0.1);
    return {
      thing: it.thing,
      sure: own(it) * placed * (isBarred(it) ? 0.9 * SURE : 1),
      isAsGood: judged.includes(it) && placedOdds(it) > placedOdds(leader) - TOO_CLOSE,
      isPlain: it.odds > limits.plain,
      isPossible: odds > limits.possible && (judged.includes(it) || it.odds > limits.sure),
      likelihood: chance(odds) ** 0.25,
    };
  });
}
