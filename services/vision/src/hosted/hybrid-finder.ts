import type { Frame } from "@robot-control/contracts/common";
import { FailureCode } from "@robot-control/contracts/common";
import { Canvas, drawCandidates } from "@robot-control/frames";
import type { CallContext } from "@robot-control/rpc";
import type { Answer, Candidate, Finder, PointAnswer } from "../answer.ts";
import type { LocalFinder } from "../local/local-finder.ts";
import type { Chat } from "./image-check.ts";
import { asFailure, ModelError } from "./model-error.ts";
import { notSeenByModel, type OnlineFinder } from "./online-finder.ts";
import { pickPrompt } from "./prompts.ts";
import { expectAbsence, finalText } from "./reply.ts";

/** More boxes than this hide the things that they mark. */
const MOST_SHOWN = 12;
const [ABSENT, UNMARKED] = [0, -1];

/** The robot proposes, and the hosted model picks by number, so that it need not be able to give coordinates. */
export class HybridFinder implements Finder {
  constructor(
    private readonly local: LocalFinder,
    private readonly online: OnlineFinder,
    private readonly chat: Chat,
  ) {}

  async locate(frame: Frame, query: string, call: CallContext): Promise<Answer> {
    const { answer, ranked } = await this.local.consider(frame, query);
    const hosted: Answer = await this.#pick(frame, query, ranked.slice(0, MOST_SHOWN), call).catch(asFailure);
    if (!hosted.failure || hosted.failure.code === FailureCode.NOT_FOUND) return hosted;
    const note = `The hosted model failed, so this was answered locally. ${hosted.failure.reason} ${answer.note ?? ""}`;
    return { ...answer, note: note.trim() };
  }

  point(frame: Frame, query: string, call: CallContext): Promise<PointAnswer> {
    return this.online.point(frame, query, call);
  }

  async #pick(frame: Frame, query: string, shown: Candidate[], call: CallContext): Promise<Answer> {
    if (!shown.length) return this.online.locate(frame, query, call);
    const canvas = await Canvas.open(frame, 1280);
    drawCandidates(
      canvas,
      shown.map(({ box }) => box),
    );
    const reply = await this.chat(await canvas.toJpeg(), pickPrompt(query, shown.length), call);
    const [first, ...others] = readPicks(reply, shown.length);
    if (first === ABSENT) return notSeenByModel(query);
    if (first === UNMARKED) return this.online.locate(frame, query, call);
    return { match: shown[first - 1], otherMatches: others.map((number) => shown[number - 1]!) };
  }
}

/** The numbers that a reply picks, the best first. */
export function readPicks(reply: string, count: number): [number, ...number[]] {
  const text = finalText(reply);
  const numbers = text.match(/-?\d+(\.\d+)?/g) ?? [];
  const picked = [...text.matchAll(/\bnumber["']?\s*:\s*["']?(-?[\d.]*\d|null)/gi)].at(-1)?.[1];
  // Prose such as "It is not 2 but 3" is not guessed at.
  const stated = picked ?? (numbers.length === 1 && !/\b(no|not|none)\b|n't/i.test(text) ? numbers[0] : undefined);
  if (stated === undefined) expectAbsence(text, "number");
  const first = Number(stated) || ABSENT;
  if (!Number.isInteger(first) || first < UNMARKED || first > count) {
    throw new ModelError(`The model picked number ${first}, and there are only 1 to ${count}. Try again.`);
  }
  const also = (/also["']?\s*:\s*\[([^\]]*)\]/.exec(text)?.[1]?.match(/-?\d+/g) ?? []).map(Number);
  return [first, ...new Set(also.filter((number) => number !== first && number >= 1 && number <= count))];
}
