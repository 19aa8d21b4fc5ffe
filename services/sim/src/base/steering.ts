export interface SteeringTraits {
  /** At full lock, of the base frame, which is on the rear axle. */
  readonly minTurnRadiusM: number;
  readonly wheelbaseM: number;
  /** The time constant with which the front wheels follow, and the fastest that they swing. */
  readonly steeringLagS: number;
  readonly steeringRateRadS: number;
}

const clamp = (value: number, limit: number): number => Math.min(Math.max(value, -limit), limit);

/** The front wheels of an Ackermann base. They stay where they were last sent while it stands. */
export class Steering {
  #angleRad = 0;
  #targetRad = 0;

  constructor(private readonly traits: SteeringTraits) {}

  /** Radians of turn for each metre forward. */
  get curvature(): number {
    return Math.tan(this.#angleRad) / this.traits.wheelbaseM;
  }

  aim(curvature: number): void {
    this.#targetRad = Math.atan(this.traits.wheelbaseM * clamp(curvature, 1 / this.traits.minTurnRadiusM));
  }

  step(stepS: number): void {
    const change = (this.#targetRad - this.#angleRad) * (1 - Math.exp(-stepS / this.traits.steeringLagS));
    this.#angleRad += clamp(change, this.traits.steeringRateRadS * stepS);
  }
}
