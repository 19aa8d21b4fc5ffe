import type { Frame } from "@robot-control/contracts/common";
import type { Call, PeerContext } from "@robot-control/peers";
import type { AnyVerdict, Arguments, Result, ToolName } from "@robot-control/tools";
import type { Pictures, ShownPicture } from "../pictures/pictures.ts";
import type { Speaker } from "../speaker.ts";
import type { StopRelay } from "../stop-relay.ts";

/** What the handlers share. None of it remembers anything about the robot. */
export interface ToolContext extends PeerContext {
  pictures: Pictures;
  stops: StopRelay;
  speaker: Speaker;
}

export interface Answer<Of extends AnyVerdict = AnyVerdict> {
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
  context: ToolContext,
) => Promise<Answer<Result<Name>>>;
