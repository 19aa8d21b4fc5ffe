// Random runs of every call that starts or ends a move, against a model of what may move.
import { setTimeout as sleep } from "node:timers/promises";
import { FailureCode } from "@robot-control/contracts/common";
import { seededRandom } from "@robot-control/geometry";
import { expect, it } from "vitest";
import { CALL, isZero, newRig, outcomeOf } from "./testing/rig.ts";
import { turn } from "./testing/simulated-move.ts";

const STEPS = 70;

it.each([1, 2, 3, 4])(
  "moves only on a command that was sent after the last stop, in run %d",
  async (seed) => {
    const random = seededRandom(seed);
    const rig = newRig({ max_angle_deg: 1500 });
    rig.startBase({ isReal: true });
    let service = await rig.startService();
    const story: string[] = [];
    const model = { isLatched: false, stops: 0, job: undefined, ids: [], marks: [] };
    /** While the model allows no motion: how many velocities the base had been sent when that began. */
    let restingFrom: number | undefined = 0;
    let [moves, refusals] = [0, 0];

    const expectRest = () => {
      if (restingFrom !== undefined) expect(rig.sent.slice(restingFrom).every(isZero), story.join(", ")).toBe(true);
    };
    /** Once a stop is confirmed, the last thing that the base hears is zero, and it hears nothing else after. */
    async function stopped(code?: FailureCode) {
      await new Promise(setImmediate);
      restingFrom ??= rig.sent.length;
      const { job } = model;
      model.job = undefined;
      if (job && code) expect((await job.outcome)?.failure?.code ?? code, story.join(", ")).toBe(code);
      expect(isZero(rig.sent.at(-1) ?? { linear: { x: 0, y: 0 }, angular: { z: 0 } }), story.join(", ")).toBe(true);
    }
    const untilIdle = () =>
      expect
        .poll(async () => (await service.client.getActivity({}, CALL)).moving, { interval: 10, timeout: 20_000 })
        .toBe(false);

    async function send({ mark = undefined, timeoutMs = CALL.timeoutMs } = {}) {
      const [requestId, abort] = [`id ${story.length}`, new AbortController()];
      const refusal = model.isLatched
        ? FailureCode.ESTOP
        : mark && mark.stops < model.stops
          ? FailureCode.CANCELLED
          : model.job && FailureCode.BUSY;
      expectRest();
      if (!refusal) restingFrom = undefined;
      const outcome = outcomeOf(service.client, turn(1400), {
        requestId,
        stopMark: mark?.text,
        timeoutMs,
        signal: abort.signal,
      }).catch(() => undefined);
      if (refusal) {
        refusals++;
        return expect((await outcome).failure.code, story.join(", ")).toBe(refusal);
      }
      const { stops } = model;
      void outcome.then((it) => it && model.marks.push({ text: it.stopMark, stops }));
      model.job = { requestId, abort, outcome };
      model.ids.push(requestId);
      // A call on the same connection comes after it, so the move has then been admitted.
      await service.client.getActivity({}, CALL);
      if (random() < 0.7)
        await expect
          .poll(() => rig.sent.length > 0 && !isZero(rig.sent.at(-1)), { interval: 5, timeout: 20_000 })
          .toBe(true);
      moves++;
    }

    const actions = {
      move: () => send(),
      "move again": () => send(),
      "move with an earlier mark": () => send({ mark: model.marks.at(-1) }),
      async "resend an ended move"() {
        const requestId = model.ids.find((id) => id !== model.job?.requestId);
        if (requestId) expect((await outcomeOf(service.client, turn(1400), { requestId })).repeated).toBe(true);
      },
      async "resend and cancel"() {
        if (!model.job) return;
        const abort = new AbortController();
        const again = outcomeOf(service.client, turn(1400), {
          requestId: model.job.requestId,
          signal: abort.signal,
        }).catch(() => {});
        await service.client.getActivity({}, CALL);
        abort.abort();
        await Promise.all([again, model.job.outcome]);
        await stopped(FailureCode.CANCELLED);
      },
      async cancel() {
        model.job?.abort.abort();
        await untilIdle();
        await stopped();
      },
      async stop() {
        await service.client.stop({}, CALL);
        model.stops++;
        await stopped(random() < 0.5 ? FailureCode.CANCELLED : undefined);
      },
      async latch() {
        await service.client.setEstop({}, CALL);
        [model.isLatched, model.stops] = [true, model.stops + 1];
        await stopped(FailureCode.ESTOP);
      },
      release: async () => (model.isLatched = (await service.client.setEstop({ release: true }, CALL)).estop),
      "release again": () => actions.release(),
      async expire() {
        if (model.job || model.isLatched || random() < 0.6) return;
        await send({ timeoutMs: 2500 });
        await model.job.outcome;
        await untilIdle();
        await stopped(FailureCode.TIMEOUT);
      },
      async restart() {
        await service.close();
        await stopped(FailureCode.CANCELLED);
        service = await rig.startService();
        Object.assign(model, { stops: model.stops + 1, ids: [] });
      },
    };
    const names = Object.keys(actions);
    for (let step = 0; step < STEPS; step++) {
      story.push(names[Math.floor(random() * names.length)]);
      await actions[story.at(-1)]();
      await sleep(random() < 0.5 ? 0 : 60 * random());
      expectRest();
    }
    expect([moves > 4, refusals > 2]).toEqual([true, true]);
  },
  180_000,
);
