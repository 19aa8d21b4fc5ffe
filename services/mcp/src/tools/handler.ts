import type { Settings } from "@robot-control/config";
import type { Frame } from "@robot-control/contracts/common";
import type { Arguments, Result, ToolName, Verdict } from "@robot-control/tools";
import type { BaseActivity } from "../base-activity.ts";
import type { Call } from "../call.ts";
import type { KeptFrames } from "../kept-frames.ts";
import type { Peers } from "../peers.ts";
import type { Pictures, ShownPicture } from "../pictures/pictures.ts";
import type { Speaker } from "../speaker.ts";

/** What the tools share. */
export interface Robot {
  settings: Settings;
  peers: Peers;
  pictures: Pictures;
  keptFrames: KeptFrames;
  activity: BaseActivity;
  speaker: Speaker;
}

export interface Answer<Of extends Verdict = Verdict> {
  result: Of;
  picture?: ShownPicture;
  /** The frame that the answer is about. */
  frame?: Frame;
  /** For a move: see `STOP_MARK`. */
  stopMark?: string | undefined;
  /** A place point, in the odometry frame. */
  placeInOdom?: { x: number; y: number } | undefined;
}

/** A handler may also throw a `ToolFailure`. */
export type Handler<Name extends ToolName> = (
  args: Arguments<Name>,
  call: Call,
  robot: Robot,
) => Promise<Answer<Result<Name>>>;
