import type { PlanarPose } from "@robot-control/geometry";
import type { Goal } from "@robot-control/kinematics";
import { along, apart, type Leg, lengthOf, movedBy } from "@robot-control/kinematics";
import FlatQueue from "flatqueue";
import type { CostField } from "./cost-field.ts";
import { arcLineArc, arcRadiusOf, changeCost, endings, smallMoves } from "./manoeuvres.ts";
import { roundedLines } from "./rounded-lines.ts";
import type { Space, Way } from "./space.ts";

/** Poses within one bin count as the same. The roomy search is coarser, so that it gets farther out of a dead end. */
const GRAINS = { fine: { stepM: 0.12, binM: 0.08, headings: 36 }, coarse: { stepM: 0.2, binM: 0.15, headings: 20 } };
/** The search trusts the field this much more than its own costs, which makes it quick and a little wasteful. */
const HASTE = 1.4;
const MAX_EXPANSIONS = 12_000;
/** Endings are tried from this near, and the search goes on this long for a better one. */
const [ENDING_M, SECOND_THOUGHTS] = [2.5, 250];
/** From open floor, straight lines are tried anew after this much progress. */
const REJOIN_M = 0.4;

interface Node {
  readonly pose: PlanarPose;
  readonly cost: number;
  readonly leg?: Leg;
  readonly before?: Node;
}

function nodesTo(node: Node): Node[] {
  const nodes = [];
  for (let at: Node | undefined = node; at; at = at.before) nodes.push(at);
  return nodes.reverse();
}

function binOf({ x, y, yaw }: PlanarPose, { binM, headings }: typeof GRAINS.fine): number {
  const heading = (Math.round((yaw * headings) / (2 * Math.PI)) % headings) + headings;
  return (Math.round(x / binM) * 2 ** 20 + Math.round(y / binM)) * headings + (heading % headings);
}

/** The cheapest of these that fits and costs less than `limit`. */
export function cheapest(
  space: Space,
  from: PlanarPose,
  ways: Leg[][],
  limit: number,
  before?: Leg,
): { legs: Leg[]; cost: number } | undefined {
  let best: { legs: Leg[]; cost: number } | undefined;
  for (const legs of ways) {
    const [changes, bound] = [changeCost(legs, before), best?.cost ?? limit];
    if (changes + lengthOf({ start: from, legs }) >= bound) continue;
    const cost = changes + space.costOf(from, legs, bound - changes);
    if (cost < bound) best = { legs, cost };
  }
  return best;
}

/** Replaces runs of small forward moves by an arc, a line and an arc. */
function smoothed(space: Space, nodes: Node[]): Leg[] {
  const radiusM = 1.3 * arcRadiusOf(space.floor.settings.motion);
  const legs: Leg[] = [];
  for (let from = 0; from < nodes.length - 1; ) {
    const { pose, cost } = nodes[from]!;
    let [to, best] = [from + 1, [nodes[from + 1]!.leg!]];
    for (const span of [64, 32, 20, 12, 7]) {
      const end = Math.min(from + span, nodes.length - 1);
      const shorter = cheapest(
        space,
        pose,
        arcLineArc(pose, nodes[end]!.pose, radiusM, 1),
        nodes[end]!.cost - cost,
        nodes[from]!.leg,
      );
      if (!shorter) continue;
      [to, best] = [end, shorter.legs];
      break;
    }
    legs.push(...best);
    from = to;
  }
  return legs;
}

/** Searches over places and headings with the real footprint and turning radius (hybrid A*), led by the field. */
export function searchPoses(
  space: Space,
  field: CostField,
  goals: readonly Goal[],
  headStart: readonly Leg[] = [],
): Way | undefined {
  const { motion } = space.floor.settings;
  const grain = space.leeway.isRoomy ? GRAINS.coarse : GRAINS.fine;
  const moves = smallMoves(motion, grain.stepM);
  const [queue, costs] = [new FlatQueue<Node>(), new Map<number, number>()];
  function offer(before: Node, leg: Leg): Node | undefined {
    const pose = movedBy(before.pose, along(leg.course, leg.amount));
    const [bin, least] = [binOf(pose, grain), before.cost + changeCost([leg], before.leg)];
    const known = costs.get(bin) ?? Infinity;
    const cost = least < known ? least + space.costOf(before.pose, [leg]) : Infinity;
    const rest = cost < known ? field.costAt(pose) : Infinity;
    const node = { pose, cost, leg, before };
    if (rest < Infinity) {
      costs.set(bin, cost);
      queue.push(node, cost + HASTE * rest);
    }
    return cost < Infinity ? node : undefined;
  }
  const first: Node = { pose: space.start, cost: 0 };
  queue.push(first, 0);
  headStart.reduce<Node | undefined>((node, leg) => node && offer(node, leg), first);

  let best: { node: Node; legs: Leg[]; goal: Goal; cost: number } | undefined;
  let [limit, rejoinBelow] = [MAX_EXPANSIONS, Infinity];
  for (let expansions = 0; expansions < limit && queue.length > 0; expansions++) {
    const node = queue.pop()!;
    const { pose, cost } = node;
    if (cost > (costs.get(binOf(pose, grain)) ?? Infinity) || cost >= (best?.cost ?? Infinity)) continue;
    const consider = (ways: Leg[][], goal: Goal): void => {
      const before = cost + (goal.penaltyM ?? 0);
      const ending = cheapest(space, pose, ways, (best?.cost ?? Infinity) - before, node.leg);
      if (!ending) return;
      if (!best) limit = Math.min(limit, expansions + SECOND_THOUGHTS);
      best = { node, goal, legs: ending.legs, cost: before + ending.cost };
    };
    const rest = field.costAt(pose);
    const goal = goals.length === 1 ? goals[0] : field.descend(pose)?.goal;
    if (goal && apart(pose, goal) < ENDING_M && rest - (goal.penaltyM ?? 0) < 2 * ENDING_M) {
      const longestM = 2 * apart(pose, goal) + 4 * arcRadiusOf(motion);
      consider(
        endings(pose, goal, motion).filter((legs) => lengthOf({ start: pose, legs }) < longestM),
        goal,
      );
    }
    if (
      motion.drive !== "ackermann" &&
      !best &&
      rest < rejoinBelow &&
      space.floor.clearanceAt(pose.x, pose.y) > space.radiusM + space.neededM
    ) {
      rejoinBelow = rest - REJOIN_M;
      const lines = roundedLines(space, field, pose);
      if (lines) consider([lines.legs], lines.goal);
    }
    for (const leg of moves) offer(node, leg);
  }
  const found = best as typeof best;
  return found && { legs: [...smoothed(space, nodesTo(found.node)), ...found.legs], goal: found.goal };
}
