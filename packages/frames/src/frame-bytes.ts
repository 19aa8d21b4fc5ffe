import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { type Frame, FrameSchema } from "@robot-control/contracts/common";

/** As a `robotcontrol.common.v1.Frame` message. */
export const encodeFrame = (frame: Frame): Uint8Array => toBinary(FrameSchema, frame);

export const decodeFrame = (bytes: Uint8Array): Frame => fromBinary(FrameSchema, bytes);
