import type { Logger, Settings } from "@robot-control/config";
import { FailureCode } from "@robot-control/contracts/common";
import { failure, type Picture } from "@robot-control/frames";
import { wholePixels } from "@robot-control/geometry";
import type { CallContext } from "@robot-control/rpc";
import PQueue from "p-queue";
import type { Answer, Candidate, Finder, PointAnswer } from "../answer.ts";
import { answerFormat, type ConventionName, checkedShares, pictureToSend, profileOf } from "./conventions.ts";
import type { Chat } from "./image-check.ts";
import { drawGrid, gridFormat, readCells } from "./labelled-grid.ts";
import { asFailure, excerpt } from "./model-error.ts";
import { probe } from "./probe.ts";
import { boxPrompt, pointPrompt } from "./prompts.ts";
import { readMarks } from "./reply.ts";

/** A name that needs a probe is often an alias, which its provider may point at another family. */
const PROBE_LASTS_MS = 24 * 3600 * 1000;

/** Asks the hosted model for coordinates, in the convention that it is at home in. */
export class OnlineFinder implements Finder {
  readonly #chat: Chat;
  readonly #log: Logger;
  readonly #known: ConventionName | undefined;
  /** One probe at a time: calls that arrive meanwhile use its result, or take over if it was cancelled. */
  readonly #probes = new PQueue({ concurrency: 1 });
  #probed: { name: ConventionName; untilMs: number } | undefined;

  constructor(chat: Chat, { convention, model = "" }: Settings["vision"], log: Logger) {
    this.#chat = chat;
    this.#log = log;
    this.#known = convention === "auto" ? profileOf(model) : convention;
  }

  locate(picture: Picture, query: string, call: CallContext): Promise<Answer> {
    return this.#ask(picture, "box", query, call).then((marks): Answer => {
      const [match, ...otherMatches] = marks.map(({ shares: [x1 = 0, y1 = 0, x2 = 0, y2 = 0], label }): Candidate => {
        const { width, height } = picture;
        const box = wholePixels({ x1: x1 * width, y1: y1 * height, x2: x2 * width, y2: y2 * height }, picture);
        return { box, description: excerpt(label || query, 60) };
      });
      return match ? { match, otherMatches } : notSeenByModel(query);
    }, asFailure);
  }

  point(picture: Picture, query: string, call: CallContext): Promise<PointAnswer> {
    return this.#ask(picture, "point", query, call).then(([mark]): PointAnswer => {
      if (!mark) return notSeenByModel(query);
      const [x = 0, y = 0] = mark.shares;
      const { x1, y1 } = wholePixels({ x1: x * picture.width, y1: y * picture.height, x2: 0, y2: 0 }, picture);
      return { pixel: { x: x1, y: y1 } };
    }, asFailure);
  }

  async #ask(
    picture: Picture,
    kind: "box" | "point",
    query: string,
    call: CallContext,
  ): Promise<{ shares: number[]; label?: string }[]> {
    const convention = this.#known ?? (await this.#probeOnce(call));
    const prompt = kind === "box" ? boxPrompt : pointPrompt;
    if (convention === "grid") {
      const reply = await this.#chat(await drawGrid(picture, kind), prompt(query, gridFormat(kind)), call);
      const shares = readCells(reply, kind, picture);
      return shares ? [{ shares }] : [];
    }
    const sent = await pictureToSend(picture, convention);
    const reply = await this.#chat(sent.jpeg, prompt(query, answerFormat(convention, kind, sent)), call);
    // Some models write "nothing" as a box of zeros.
    const marks = readMarks(reply, kind).filter(({ numbers }) => numbers.some(Boolean));
    return marks.map((mark) => ({ shares: checkedShares(mark, convention, sent), label: mark.label }));
  }

  #probeOnce(call: CallContext): Promise<ConventionName> {
    return this.#probes.add(
      async () => {
        if (!this.#probed || Date.now() > this.#probed.untilMs) {
          this.#probed = { name: await probe(this.#chat, call), untilMs: Date.now() + PROBE_LASTS_MS };
          this.#log.info(`The model's convention is ${this.#probed.name}. Set vision.convention to skip this probe.`);
        }
        return this.#probed.name;
      },
      { signal: call.signal },
    );
  }
}

export const notSeenByModel = (query: string): Pick<Answer, "failure"> => ({
  failure: failure(
    FailureCode.NOT_FOUND,
    `The model does not see "${excerpt(query, 80)}". Turn or move for another view, or use other words.`,
  ),
});
