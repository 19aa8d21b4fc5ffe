import type { Logger, Settings } from "@robot-control/config";
import { FailureCode } from "@robot-control/contracts/common";
import { type LocateResponse, VisionService } from "@robot-control/contracts/vision";
import { readFrame } from "@robot-control/frames";
import { type Box, iou } from "@robot-control/geometry";
import { connect } from "@robot-control/rpc";
import { fetchDetector } from "../detector/detector.ts";
import { startVision } from "../service.ts";
import { readCases } from "./cases.ts";

export interface Trial {
  frame: string;
  phrase: string;
  /** Whether the thing is in the frame. */
  present: boolean;
  /** A box for an absent thing is "wrong". */
  outcome: "right" | "wrong" | "unsure" | "not_found" | "error";
  /** Whether the right box is the answer, or among the candidates or other matches. */
  offered: boolean;
  /** The first query on a frame also pays for looking at it. */
  firstOnFrame: boolean;
  ms: number;
  box?: Box | undefined;
  reason?: string | undefined;
}

export interface Evaluation {
  mode: string;
  model: string;
  detector: string;
  device: string;
  trials: Trial[];
}

export interface EvaluateOptions {
  settings: Settings;
  log: Logger;
  folders: string[];
  absentFile?: string | undefined;
  onTrial?(trial: Trial): void;
}

const RIGHT_IOU = 0.5;
/** Past any time-out of the service's own, which gives the better reason. */
const CALL = { timeoutMs: 600_000 };

/** Asks a vision service of its own for every labelled phrase, over gRPC and one at a time. */
export async function evaluate({ settings, log, folders, absentFile, onTrial }: EvaluateOptions): Promise<Evaluation> {
  const cases = await readCases(folders, absentFile);
  await fetchDetector(settings);
  const service = await startVision({ settings, modelStore: undefined, log, listen: "127.0.0.1:0" });
  const vision = connect(VisionService, service.address, settings.grpc);
  try {
    let status = await vision.getStatus({}, CALL);
    for (; status.detectorState === "loading"; status = await vision.getStatus({}, CALL)) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    const { mode, model, detector, detectorState, device } = status;
    if (detector && detectorState !== "ready") throw new Error(`The detector ${detector} is ${detectorState}.`);
    const trials: Trial[] = [];
    for (const { name, path, phrases } of cases) {
      const frame = await readFrame(path);
      for (const [index, { phrase, boxes }] of phrases.entries()) {
        const start = performance.now();
        const answer = await vision.locate({ frame, query: phrase }, CALL);
        trials.push({
          frame: name,
          phrase,
          ...judge(answer, boxes),
          firstOnFrame: !index,
          ms: performance.now() - start,
        });
        onTrial?.(trials.at(-1)!);
      }
    }
    return { mode, model, detector, device, trials };
  } finally {
    vision.close();
    await service.close();
  }
}

function judge(
  answer: LocateResponse,
  truth: Box[],
): Pick<Trial, "present" | "outcome" | "offered" | "box" | "reason"> {
  const { match, otherMatches, candidates, failure, note } = answer;
  const isRight = ({ box }: { box?: Box | undefined }): boolean => truth.some((it) => box && iou(box, it) >= RIGHT_IOU);
  const without =
    failure?.code === FailureCode.UNSURE ? "unsure" : failure?.code === FailureCode.NOT_FOUND ? "not_found" : "error";
  return {
    present: truth.length > 0,
    outcome: match ? (isRight(match) ? "right" : "wrong") : without,
    offered: [...(match ? [match] : []), ...otherMatches, ...candidates].some(isRight),
    box: match?.box && { x1: match.box.x1, y1: match.box.y1, x2: match.box.x2, y2: match.box.y2 },
    reason: [failure?.reason, note].filter(Boolean).join(" ") || undefined,
  };
}
