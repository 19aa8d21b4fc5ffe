import { type Closable, Feed, type Ros } from "@robot-control/ros";

/** In m/s and rad/s alike. */
const AT_REST = 0.01;

/** Tells from odometry when a base has let go of the velocity that it had: it stands, slows, or obeys somebody else. */
export class StopWitness implements Closable {
  hasLetGo = false;
  /** By the latest message. */
  isAtRest = false;
  #first: number[] | undefined;
  readonly #odometry: Feed<"nav_msgs/msg/Odometry">;

  constructor(ros: Ros, topic: string) {
    this.#odometry = new Feed(ros, {
      topic,
      types: ["nav_msgs/msg/Odometry"],
      lingerMs: 0,
      onMessage: ({ twist: { twist } }) => this.#observe([twist.linear.x, twist.linear.y, twist.angular.z]),
    });
    this.#odometry.hold();
  }

  close(): void {
    this.#odometry.close();
  }

  #observe(velocity: number[]): void {
    const first = this.#first ?? velocity;
    this.#first = first;
    const change = Math.hypot(...velocity.map((part, axis) => part - first[axis]!));
    this.isAtRest = Math.hypot(...velocity) < AT_REST;
    this.hasLetGo ||= this.isAtRest || change > Math.hypot(...first) / 2;
  }
}
