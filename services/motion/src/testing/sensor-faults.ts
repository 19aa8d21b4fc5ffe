// What can go wrong between a sensor and the service, and what only looks as if it had.
import { gaussian, type PlanarPose, type Random, wrapAngle } from "@robot-control/geometry";
import type { Ranges } from "../senses/scan-view.ts";
import type { Fault, Faults, Message } from "./sensor-link.ts";

type Maker = (random: Random) => Faults;

export const between = (random: Random, low: number, high: number): number => low + random() * (high - low);
const signed = (random: Random, low: number, high: number): number =>
  (random() < 0.5 ? -1 : 1) * between(random, low, high);

const late =
  <Data>(byS: number): Fault<Data> =>
  (message) => [{ ...message, delayS: message.delayS + byS }];
const shifted =
  <Data>(byS: number): Fault<Data> =>
  (message) => [{ ...message, stampS: message.stampS + byS }];
/** As a relay that stamps what it passes on. */
const restamped =
  <Data>(byS: number): Fault<Data> =>
  (message) => [{ ...message, stampS: message.stampS + byS, delayS: message.delayS + byS }];
const shuffled =
  <Data>(random: Random): Fault<Data> =>
  (message) =>
    late<Data>(random() < 0.3 ? between(random, 0.1, 0.4) : 0)(message, 0, 0);
const doubled =
  <Data>(): Fault<Data> =>
  (message) => [message, { ...message, delayS: message.delayS + 0.15 }];

function frozen<Data>(keepsStamp: boolean): Fault<Data> {
  const first: Message<Data>[] = [];
  return (message, _, sensor) => {
    first[sensor] ??= message;
    const { data, stampS } = first[sensor];
    return [{ ...message, data, stampS: keepsStamp ? stampS : message.stampS }];
  };
}

/** Sets the beams within `halfRad` of a bearing in the lidar's own frame. */
export const sector =
  (bearingRad: number, halfRad: number, range: number): Fault<Ranges> =>
  (message) => {
    const { ranges, angle_min, angle_increment } = message.data;
    const changed = ranges.map((own, beam) =>
      Math.abs(wrapAngle(angle_min + beam * angle_increment - bearingRad)) <= halfRad ? range : own,
    );
    return [{ ...message, data: { ...message.data, ranges: changed } }];
  };

/** Lidars are mounted facing ahead, behind or aside, and moves go those ways too, so this is often in the way. */
const someSector = (random: Random, range: number): Fault<Ranges> =>
  sector((Math.floor(4 * random()) * Math.PI) / 2 + between(random, -0.3, 0.3), between(random, 0.1, 1.5), range);

export const FAULTS: Record<string, Maker> = {
  "late scans": (random) => ({ scan: late(between(random, 0.2, 2.5)) }),
  "very late scans": (random) => ({ scan: late(between(random, 3, 5)) }),
  "late scans with fresh stamps": (random) => ({ scan: restamped(between(random, 0.2, 1.5)) }),
  "a repeated scan": () => ({ scan: frozen(true) }),
  "a repeated scan with fresh stamps": () => ({ scan: frozen(false) }),
  "scans out of order": (random) => ({ scan: shuffled(random) }),
  "doubled scans": () => ({ scan: doubled() }),
  "no scans": () => ({ scan: () => [] }),
  "one of two lidars silent": () => ({ scan: (message, _, sensor) => (sensor === 0 ? [] : [message]) }),
  "a step of the lidar's clock": (random) => ({ scan: shifted(signed(random, 0.05, 5)) }),
  "all ranges infinite": () => ({ scan: sector(0, Math.PI, Infinity) }),
  "all ranges NaN": () => ({ scan: sector(0, Math.PI, Number.NaN) }),
  "a sector NaN": (random) => ({ scan: someSector(random, Number.NaN) }),
  "a sector zero": (random) => ({ scan: someSector(random, 0) }),
  "a sector infinite": (random) => ({ scan: someSector(random, Infinity) }),
  "late odometry": (random) => ({ odometry: late(between(random, 0.2, 2)) }),
  "repeated odometry": () => ({ odometry: frozen(true) }),
  "odometry that stands": () => ({ odometry: frozen(false) }),
  "odometry out of order": (random) => ({ odometry: shuffled(random) }),
  "doubled odometry": () => ({ odometry: doubled() }),
  "no odometry": () => ({ odometry: () => [] }),
  "odometry that jumps": (random) => {
    const byM = signed(random, 0.05, 3);
    return { odometry: (message) => [{ ...message, data: { ...message.data, x: message.data.x + byM } }] };
  },
  "a step of odometry's clock": (random) => ({ odometry: shifted(signed(random, 0.05, 5)) }),
  "a step of the robot's clock": (random) => {
    const byS = signed(random, 0.05, 5);
    return { odometry: shifted(byS), scan: shifted(byS) };
  },
};

/** A steady delay, jitter that keeps the order, and losses. */
function wifi<Data>(random: Random, delayS: number): Fault<Data> {
  const lastArrivalS: number[] = [];
  return (message, elapsedS, sensor) => {
    const arrivalS = Math.max(elapsedS + delayS + 0.1 * random() ** 3, lastArrivalS[sensor] ?? -Infinity);
    lastArrivalS[sensor] = arrivalS;
    return random() < 0.02 ? [] : late<Data>(arrivalS - elapsedS)(message, 0, 0);
  };
}

const withRanges =
  (change: (scan: Ranges) => Partial<Ranges>): Fault<Ranges> =>
  (message) => [{ ...message, data: { ...message.data, ...change(message.data) } }];

/** None of these is a reason to refuse a move, or to call it unguarded. */
export const QUIRKS: Record<string, Maker> = {
  none: () => ({}),
  "a slow Wi-Fi link": (random) => {
    const delayS = between(random, 0.02, 0.25);
    return { odometry: wifi(random, delayS), scan: wifi(random, delayS) };
  },
  "a lidar on a slow link": (random) => ({ scan: wifi(random, between(random, 0.1, 0.3)) }),
  "a robot's clock that is steadily offset": (random) => {
    const byS = signed(random, 0.3, 10) ** 3;
    return { odometry: shifted(byS), scan: shifted(byS) };
  },
  "a base's clock that is steadily offset": (random) => ({ odometry: shifted(signed(random, 0.9, 10) ** 3) }),
  "no stamps": () => ({ odometry: (it) => [{ ...it, stampS: 0 }], scan: (it) => [{ ...it, stampS: 0 }] }),
  "a second lidar whose stamps are older": () => ({
    scan: (it, _, sensor) => late<Ranges>(sensor ? 0 : 0.06)(it, 0, 0),
  }),
  "range_min at the nearest return": () => ({
    scan: withRanges(({ ranges }) => ({ range_min: Math.min(...ranges.filter((it) => it > 0)) })),
  }),
  "one beam in ten lost": (random) => ({
    scan: withRanges(({ ranges }) => ({ ranges: ranges.map((it) => (random() < 0.1 ? Number.NaN : it)) })),
  }),
  "odometry that trembles": (random) => ({
    odometry: (it) => [
      {
        ...it,
        data: { ...it.data, x: it.data.x + 0.0003 * gaussian(random), yaw: it.data.yaw + 0.001 * gaussian(random) },
      },
    ],
  }),
};

/** Each fault from its own time on. */
export function together(parts: { faults: Faults; fromS: number }[]): Faults {
  const chain =
    <Data>(pick: (faults: Faults) => Fault<Data> | undefined): Fault<Data> =>
    (message, elapsedS, sensor) =>
      parts.reduce(
        (messages, { faults, fromS }) =>
          messages.flatMap((it) => (elapsedS >= fromS && pick(faults)?.(it, elapsedS, sensor)) || [it]),
        [message],
      );
  return { odometry: chain<PlanarPose>(({ odometry }) => odometry), scan: chain<Ranges>(({ scan }) => scan) };
}
