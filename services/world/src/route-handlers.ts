import { setTimeout as sleep } from "node:timers/promises";
import { FailureCode } from "@robot-control/contracts/common";
import type { WorldService } from "@robot-control/contracts/world";
import { ZERO } from "@robot-control/kinematics";
import { type Handlers, RpcError, Status } from "@robot-control/rpc";
import { orFailure, Refusal } from "./refusal.ts";
import { planRoute } from "./routes/plan-route.ts";
import { reviewStretch } from "./routes/review.ts";
import type { DepthWatch } from "./whereabouts/depth-watch.ts";
import { clockS, type Whereabouts } from "./whereabouts/whereabouts.ts";

const MAX_GOALS = 1000;
const [MAX_LEGS, MAX_AMOUNT] = [2000, 1000];
const DOUBTED_BEYOND_M = 1.5;
const STATUS_WAIT_MS = 1000;

const areFinite = (...values: (number | undefined)[]): boolean => values.every((value) => Number.isFinite(value ?? 0));

type RouteHandlers = Pick<Handlers<typeof WorldService>, "getStatus" | "getFix" | "planRoute" | "getReview">;

export function routeHandlers(whereabouts: Whereabouts, depth: DepthWatch): RouteHandlers {
  const { localiser } = whereabouts;
  return {
    async getStatus() {
      localiser?.listen();
      const endMs = performance.now() + STATUS_WAIT_MS;
      while (localiser?.map.isHeard && !localiser.isDecided && performance.now() < endMs) await sleep(20);
      return { localised: localiser?.mapFromOdom !== undefined };
    },

    getFix: ({ reference, forDriving }, { signal }) =>
      orFailure(async () => {
        const { localised } = await whereabouts.fresh(signal, forDriving);
        whereabouts.latest(reference);
        if (forDriving && !localised && localiser?.keepOut.isHeard) {
          throw new Refusal(
            FailureCode.NOT_LOCALISED,
            "There are keep-out zones, and the robot is not localised, so it cannot avoid them. Give the localiser its pose.",
          );
        }
        if (forDriving) await depth.lookNow();
        return { fix: whereabouts.latest(reference) };
      }),

    planRoute: ({ reference, goals, doubt }) =>
      orFailure(() => {
        if (
          goals.length === 0 ||
          goals.length > MAX_GOALS ||
          !goals.every(
            ({ x, y, yaw, penaltyM, faces }) => areFinite(x, y, yaw, penaltyM, faces?.x, faces?.y) && penaltyM >= 0,
          )
        ) {
          throw new RpcError(Status.INVALID_ARGUMENT, `A route needs 1 to ${MAX_GOALS} goals, in finite numbers.`);
        }
        const { pose } = whereabouts.latest(reference);
        if (doubt) whereabouts.floor.doubtBeyond(pose, DOUBTED_BEYOND_M);
        const { route, goal } = planRoute(whereabouts.floor, pose, goals);
        return { route: { start: route.start, legs: [...route.legs] }, goal: (goals as object[]).indexOf(goal) };
      }),

    getReview: ({ reference, stretch, fromM }) =>
      orFailure(() => {
        const legs = stretch?.legs.map(({ course = ZERO, amount }) => ({ course, amount })) ?? [];
        if (
          !stretch?.start ||
          legs.length === 0 ||
          legs.length > MAX_LEGS ||
          !legs.every(({ amount }) => amount < MAX_AMOUNT) ||
          !(Math.abs(fromM) < MAX_AMOUNT)
        ) {
          throw new RpcError(
            Status.INVALID_ARGUMENT,
            `A stretch needs a start, and 1 to ${MAX_LEGS} legs of less than ${MAX_AMOUNT}.`,
          );
        }
        const fix = whereabouts.latest(reference);
        depth.keepWatching();
        return { fix, ...reviewStretch(whereabouts.floor, fix.pose, { start: stretch.start, legs }, fromM, clockS()) };
      }),
  };
}
