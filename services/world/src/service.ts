import type { WorldService } from "@robot-control/contracts/world";
import { type Handlers, RpcError, Status } from "@robot-control/rpc";
import type { KeptFrames } from "./kept-frames.ts";
import { orFailure } from "./refusal.ts";

export function worldHandlers(keptFrames: KeptFrames): Handlers<typeof WorldService> {
  return {
    keep({ frame, things }) {
      if (!frame)
        throw new RpcError(Status.INVALID_ARGUMENT, "The request has no frame. Get one from the camera service.");
      keptFrames.noteShown(frame);
      return { objectIds: keptFrames.keep(frame, things) };
    },

    getObject: ({ objectId, argument, willShow }) =>
      orFailure(() => {
        const found = keptFrames.find(objectId, argument || "object_id");
        if (willShow) keptFrames.noteShown(found.frame);
        return found;
      }),

    getLatestFrame: () => ({ frame: keptFrames.latest }),
  };
}
