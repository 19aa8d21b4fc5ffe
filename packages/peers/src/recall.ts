import { FailureCode, type FloorPose, type Frame } from "@robot-control/contracts/common";
import type { Call } from "./call.ts";
import type { PeerContext } from "./context.ts";
import { type Finding, findingOf, locateIn, type VisionAnswer, type Watcher } from "./find-thing.ts";
import { answerOf, ToolFailure } from "./tool-failure.ts";

export interface Recollection {
  finding: Finding;
  ageS: number;
  /** Where the base stood, in world's present frame. */
  seenFrom: FloorPose;
}

/** Shows vision the remembered views until one has the thing, or `budgetMs` has gone. Throws `not_found` otherwise. */
export async function recall(
  query: string,
  budgetMs: number,
  call: Call,
  context: PeerContext,
  watcher: Watcher = {},
): Promise<Recollection> {
  const { world } = context.peers;
  const { viewIds, alike, elsewhere } = answerOf(
    await call.ask(world, (client, options) => client.getViews({ query }, options)),
  );
  let best: { frame: Frame; answer: VisionAnswer; ageS: number; seenFrom: FloorPose } | undefined;
  let [searched, wasGone] = [0, false];
  for (const viewId of viewIds) {
    if (searched > 0 && call.elapsedMs > budgetMs) break;
    searched++;
    const { frame, ageS, seenFrom, failure } = await call.ask(world, (client, options) =>
      client.getView({ viewId }, options),
    );
    if (failure) continue;
    const answer = await locateIn(frame!, query, call, context);
    if (answer.failure?.code === FailureCode.NOT_FOUND) continue;
    if (answer.failure && answer.failure.code !== FailureCode.UNSURE) throw ToolFailure.from(answer.failure);
    const things = answer.match ? [answer.match, ...answer.otherMatches] : answer.candidates;
    const { gone } = await call.ask(world, (client, options) => client.getView({ viewId, things }, options));
    const [first, ...others] = things.filter((_, at) => !gone[at]);
    wasGone ||= Boolean(answer.match && !first);
    if (!first) continue;
    const left = answer.match ? { match: first, otherMatches: others } : { candidates: [first, ...others] };
    if (!best || answer.match) best = { frame: frame!, answer: { ...answer, ...left }, ageS, seenFrom: seenFrom! };
    if (answer.match) break;
  }
  if (!best || (wasGone && !best.answer.match)) {
    const reasons = [
      wasGone
        ? "It was seen, but a later look showed that it is gone from there."
        : `Nothing that was seen before fits. Views searched: ${searched}.`,
      searched < viewIds.length && `There was no time for ${viewIds.length - searched} older ones.`,
      elsewhere > 0 && `${elsewhere} more belong to a map or a run of odometry that is not there now.`,
      "Find looks for it.",
    ];
    throw new ToolFailure("not_found", reasons.filter(Boolean).join(" "));
  }
  const kindOf = (description: string): string => description.split(",")[0]!;
  const { match, otherMatches, note } = best.answer;
  const shown = [match ?? [], otherMatches].flat().map(({ description }) => kindOf(description));
  const others = [...new Set(alike.map(kindOf))].filter((kind) => !shown.includes(kind));
  if (match && others.length > 0 && alike.length > shown.length)
    best.answer.note = `${note} Other views show: ${others.join("; ")}.`.trim();
  watcher.onFrame?.(best.frame);
  return {
    finding: await findingOf(best.frame, best.answer, call, context, watcher),
    ageS: best.ageS,
    seenFrom: best.seenFrom,
  };
}
