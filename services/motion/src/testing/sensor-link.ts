import { fromPlanar, type PlanarPose, type Random, wrapAngle } from "@robot-control/geometry";
import type { SimulatedBase, SimulatedLidar, World } from "@robot-control/sim";
import type { Ranges } from "../senses/scan-view.ts";
import type { Senses } from "../senses/senses.ts";

export interface Message<Data> {
  readonly data: Data;
  readonly stampS: number;
  /** From being measured until it arrives. */
  readonly delayS: number;
}

/** Gives what arrives in place of a message: it changed, nothing, or several. */
export type Fault<Data> = (message: Message<Data>, elapsedS: number, sensor: number) => Message<Data>[];

export interface Faults {
  readonly odometry?: Fault<PlanarPose> | undefined;
  readonly scan?: Fault<Ranges> | undefined;
}

export interface SensorRig {
  readonly base: SimulatedBase;
  readonly lidar?: SimulatedLidar | SimulatedLidar[];
  readonly world?: World;
  readonly odometryPeriodS?: number;
  /** What happens to the sensors' messages. Their times count from the start of the move. */
  readonly faults?: Faults;
}

const SCAN_PERIOD_S = 0.1;
/** The machine's clock at the simulation's zero. */
const EPOCH_S = 1e6;

/** Carries the simulated sensors' messages to the senses, in simulated time. */
export class SensorLink {
  readonly #events: { atS: number; run(): void }[] = [];

  constructor(
    senses: Senses,
    private readonly rig: SensorRig,
    startS: number,
    random: Random,
  ) {
    const { base, faults = {}, odometryPeriodS = 0.1 } = rig;
    const stream = <Data>(
      periodS: number,
      sensor: number,
      measure: () => Data,
      fault: Fault<Data> | undefined,
      hear: (message: Message<Data>) => void,
    ): void => {
      const run = (): void => {
        const message = { data: measure(), stampS: EPOCH_S + base.timeS, delayS: 0 };
        for (const sent of fault?.(message, base.timeS - startS, sensor) ?? [message])
          this.#at(base.timeS + sent.delayS, () => hear(sent));
        this.#at(base.timeS + periodS, run);
      };
      this.#at(base.timeS + random() * periodS, run);
    };
    const reported = (): PlanarPose => ({ ...base.odometry, yaw: wrapAngle(base.odometry.yaw) });
    stream(odometryPeriodS, 0, reported, faults.odometry, ({ data, stampS }) =>
      senses.hearOdometry(data, stampS, base.timeS),
    );
    for (const [sensor, lidar] of [rig.lidar ?? []].flat().entries()) {
      const baseFromLidar = fromPlanar(lidar.traits.mount);
      stream(
        SCAN_PERIOD_S,
        sensor,
        () => lidar.scan(rig.world!, base.pose),
        faults.scan,
        ({ data: ranges, stampS }) =>
          senses.hearScan("/scan", `laser_${sensor}`, {
            ranges,
            baseFromLidar,
            stampS,
            arrivalS: base.timeS,
            machineS: EPOCH_S + base.timeS,
          }),
      );
    }
  }

  runUntil(timeS: number): void {
    while (this.#events[0]!.atS <= timeS) {
      const { atS, run } = this.#events.shift()!;
      this.rig.base.advanceTo(atS);
      run();
    }
    this.rig.base.advanceTo(timeS);
  }

  #at(atS: number, run: () => void): void {
    this.#events.splice(this.#events.findLastIndex((event) => event.atS <= atS) + 1, 0, { atS, run });
  }
}
