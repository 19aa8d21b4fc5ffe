import type { Frame } from "@robot-control/contracts/common";
import { viewRad } from "@robot-control/geometry";
import type { Sighting } from "@robot-control/peers";
import { face } from "../trip/face.ts";
import type { Work } from "../work.ts";

/** For a camera that gives no intrinsics. Few are narrower. */
const USUAL_VIEW_RAD = 0.95;
/** So that a thing at one picture's edge is whole in the next. */
const OVERLAP_RAD = 0.2;
const CUT_SHARE = 0.01;

export const widthOfView = ({ width, intrinsics }: Frame): number =>
  intrinsics ? viewRad(width, intrinsics.fx) : USUAL_VIEW_RAD;

/** How far a thing is from the picture's sides, as a share of its width. */
export const marginOf = ({ box }: Sighting, { width }: Frame): number => Math.min(box.x1, width - box.x2) / width;

export const isCutOff = (thing: Sighting, frame: Frame): boolean => marginOf(thing, frame) <= CUT_SHARE;

/** Turns left to each further view of a full round. It ends early where there is no room, and says what it missed. */
export async function* turnRound(work: Work, first: Frame, notes: string[]): AsyncGenerator<void> {
  const views = Math.ceil((2 * Math.PI) / Math.max(widthOfView(first) - OVERLAP_RAD, OVERLAP_RAD));
  const { yaw } = (await work.fix()).pose;
  const turnTo = (view: number): Promise<boolean> =>
    face(work.driver, yaw + (2 * Math.PI * view) / views, work.context.settings.motion);
  let seen = 1;
  const report = (): void => work.report(seen / views, `Looking round: view ${seen} of ${views}.`);
  for (report(); seen < views && (await turnTo(seen)); report()) {
    seen++;
    yield;
  }
  // Back to the first heading by the way that it came, and on to the right.
  for (let view = seen < views ? seen - 1 : views; view < views && view >= 0; view--) await turnTo(view);
  for (let view = -1; seen < views && (await turnTo(view)); view--, report()) {
    seen++;
    yield;
  }
  if (seen < views)
    notes.push(
      `There was no room to turn all the way, so about ${Math.round((360 * (views - seen)) / views)}° were not seen.`,
    );
}
