import type { Failure, Frame } from "@robot-control/contracts/common";
import type { CallContext } from "@robot-control/rpc";
import type { Box } from "./box.ts";

export interface Candidate {
  box: Box;
  description: string;
}

/** The fields of a LocateResponse. It has either a match or a failure. */
export interface Answer {
  match?: Candidate;
  otherMatches?: Candidate[];
  uncheckedWords?: string[];
  failure?: Failure;
  candidates?: Candidate[];
  note?: string;
}

export interface PointAnswer {
  pixel?: { x: number; y: number };
  failure?: Failure;
}

/** One mode of answering. */
export interface Finder {
  locate(frame: Frame, query: string, call: CallContext): Promise<Answer>;
  /** A spot that no known relation describes. Only a hosted model can name one. */
  point?(frame: Frame, query: string, call: CallContext): Promise<PointAnswer>;
}

export const MOST_CANDIDATES = 8;
