/** Braking is planned below the limit, which leaves room to brake harder when odometry brings news. */
const BRAKING_SHARE = 0.85;
/** A stop ends with this long at the slowest speed, where an error in the lag costs least. */
const CREEP_S = 0.05;

export interface Brakes {
  /** The slowest speed that moves the base. */
  readonly slowest: number;
  readonly acceleration: number;
}

/** The speed from which the base can stop within `distance`: zero, or at least the slowest that moves it. */
export function speedToStopWithin(distance: number, { slowest, acceleration }: Brakes, periodS: number): number {
  if (distance < (slowest * periodS) / 2) return 0;
  const braking = BRAKING_SHARE * acceleration;
  const toBrakeIn = Math.max(distance - slowest * CREEP_S, 0);
  return Math.max(Math.sqrt(slowest ** 2 + 2 * braking * toBrakeIn) - braking * periodS, slowest);
}
