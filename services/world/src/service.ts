import { randomUUID } from "node:crypto";
import { FailureCode, type Frame } from "@robot-control/contracts/common";
import type { WorldService } from "@robot-control/contracts/world";
import { type Handlers, RpcError, Status } from "@robot-control/rpc";
import { LRUCache } from "lru-cache";
import type { KeptFrames } from "./kept-frames.ts";
import { drawMap } from "./map/map-picture.ts";
import type { Memory } from "./memory/memory.ts";
import { pointsOn, type View } from "./memory/view.ts";
import type { Places } from "./places/places.ts";
import { orFailure, Refusal } from "./refusal.ts";
import { routeHandlers } from "./route-handlers.ts";
import type { DepthWatch } from "./whereabouts/depth-watch.ts";
import type { Fix } from "./whereabouts/fix.ts";
import type { Whereabouts } from "./whereabouts/whereabouts.ts";

export interface WorldParts {
  readonly keptFrames: KeptFrames;
  readonly whereabouts: Whereabouts;
  readonly depth: DepthWatch;
  readonly places: Places;
  readonly memory: Memory;
}

const MAX_DRAWN_THINGS = 40;

const ageOf = ({ takenAtMs }: View): number => Math.max(Date.now() - takenAtMs, 0) / 1000;

export function worldHandlers({
  keptFrames,
  whereabouts,
  depth,
  places,
  memory,
}: WorldParts): Handlers<typeof WorldService> {
  const sentAhead = new LRUCache<string, Frame>({ max: 4, ttl: 60_000, ttlAutopurge: true });

  /** Places can be listed and deleted while the base is off. */
  async function fixIfAny(signal: AbortSignal): Promise<Fix | undefined> {
    const fix = await orFailure(() => whereabouts.fresh(signal));
    return "failure" in fix ? undefined : fix;
  }

  return {
    ...routeHandlers(whereabouts, depth),

    sendAhead({ frame }) {
      const frameKey = randomUUID();
      if (frame) sentAhead.set(frameKey, frame);
      return { frameKey };
    },

    keep({ things, query, frameKey, frame = sentAhead.get(frameKey) }) {
      sentAhead.delete(frameKey);
      if (!frame)
        throw new RpcError(Status.INVALID_ARGUMENT, "The request has no frame. Get one from the camera service.");
      keptFrames.noteShown(frame);
      memory.add(frame, things, query);
      return { objectIds: keptFrames.keep(frame, things) };
    },

    getObject: ({ objectId, argument, willShow }) =>
      orFailure(() => {
        const found = keptFrames.find(objectId, argument || "object_id");
        if (willShow) keptFrames.noteShown(found.frame);
        return found;
      }),

    getLatestFrame: () => ({ frame: keptFrames.latest }),

    savePlace: ({ name, symbol }, { signal }) =>
      orFailure(async () => {
        const fix = await whereabouts.fresh(signal);
        if (!fix.localised && whereabouts.localiser?.map.isHeard) {
          throw new Refusal(
            FailureCode.NOT_LOCALISED,
            "There is a map, and the robot is not localised on it, so the place would not last. Give the localiser its pose.",
          );
        }
        return places.save(name, symbol, fix);
      }),

    getPlaces: ({ location }, { signal }) =>
      orFailure(async () => {
        const fix = await (location ? whereabouts.fresh(signal) : fixIfAny(signal));
        return location ? { fix, places: [places.find(location, fix!)] } : { fix, ...places.list(fix) };
      }),

    deletePlace: ({ location }, { signal }) =>
      orFailure(async () => ({ place: places.delete(location, await fixIfAny(signal)) })),

    drawMap: (_, { signal }) =>
      orFailure(async () => {
        const fix = await whereabouts.fresh(signal);
        // A robot that has not moved has shown no scan yet. One without a lidar never will.
        if (!whereabouts.floor.sensed.isMarked) await orFailure(() => whereabouts.fresh(signal, true));
        const usable = places.list(fix).places.filter(({ problem }) => !problem);
        const things = memory.views.things(fix).slice(0, MAX_DRAWN_THINGS);
        // The picture's font has only ASCII.
        const labels = usable.map(({ name, symbol, pose }) => ({
          label: /^[ -~]{1,16}$/.test(name) ? name : symbol,
          at: pose,
        }));
        const picture = await drawMap(
          whereabouts.floor,
          fix.pose,
          labels,
          things.map(({ position }) => position),
        );
        return {
          ...picture,
          fix,
          places: usable,
          things: things.map(({ description, position, view }) => ({ description, position, ageS: ageOf(view) })),
        };
      }),

    getViews: ({ query }, { signal }) =>
      orFailure(async () => {
        const fix = await whereabouts.fresh(signal);
        const { viewIds, alike } = memory.views.likeliest(query, fix);
        return { viewIds, alike, elsewhere: memory.views.all.length - viewIds.length };
      }),

    getView: ({ viewId, things }) =>
      orFailure(() => {
        const fix = whereabouts.latest();
        const { view, frame, seenFrom } = memory.recall(viewId, fix);
        const gone = things.map((thing) => memory.views.isGone(view, pointsOn(frame, thing), fix));
        return { frame: things.length > 0 ? undefined : frame, ageS: ageOf(view), seenFrom, gone };
      }),

    async forget() {
      keptFrames.clear();
      return { views: await memory.forget() };
    },
  };
}
