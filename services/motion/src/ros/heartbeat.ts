import { randomUUID } from "node:crypto";
import type { Closable, Publisher, Ros } from "@robot-control/ros";
import { z } from "zod";
import { clockS } from "../clock.ts";
import type { MotionSettings } from "../control/plan.ts";

const beatSchema = z.object({
  /** Names one move of one service. */
  move: z.string().max(64),
  /** False in a move's last beat, which follows its last zero velocity. */
  moving: z.boolean(),
  /** On the robot's clock, for the stamp of a stop. */
  stamp_s: z.number(),
});

export type Beat = z.output<typeof beatSchema>;

export const HEARTBEAT_QOS = { reliable: true, depth: 10 };
/** The least time between two beats. They are sent by the control loop, so that they end when it hangs. */
const BEAT_PERIOD_S = 0.05;

/** A gap between beats is a gap in the control loop plus up to a period, so the service always gives up first. */
export const watchdogPatienceS = ({ watchdog_timeout_s }: MotionSettings): number => watchdog_timeout_s + BEAT_PERIOD_S;

/** Where a watchdog names each move that it has stopped. */
export const lostTopic = ({ heartbeat_topic }: MotionSettings): string => `${heartbeat_topic}/lost`;

/** Where a service tells any other on this robot of a stop that it was given. */
const stopTopic = ({ heartbeat_topic }: MotionSettings): string => `${heartbeat_topic}/stop`;

export type StopKind = "stop" | "estop";

export interface HeartbeatEvents {
  /** The watchdog has stopped this service's move. */
  onLost(): void;
  onOthersStop(kind: StopKind): void;
  onOthersMove(): void;
}

export function subscribeToBeats(ros: Ros, settings: MotionSettings, onBeat: (beat: Beat) => void): Closable {
  return ros.subscribe("std_msgs/msg/String", settings.heartbeat_topic, HEARTBEAT_QOS, ({ data }) => {
    let beat: Beat;
    try {
      beat = beatSchema.parse(JSON.parse(data));
    } catch {
      // Anybody can publish here, and a stray message must not end the process that stops the base.
      return;
    }
    onBeat(beat);
  });
}

/** The motion service's side. It beats only during a move, and hears the moves of any other service on this robot. */
export class Heartbeat {
  readonly #publisher: Publisher<{ data: string }>;
  readonly #stops: Publisher<{ data: string }>;
  readonly #subscriptions: Closable[];
  readonly #serviceId = randomUUID();
  #moves = 0;
  #lastBeatS = -Infinity;
  #lastForeignBeatS = -Infinity;

  constructor(
    private readonly ros: Ros,
    private readonly settings: MotionSettings,
    { onLost, onOthersStop, onOthersMove }: HeartbeatEvents,
  ) {
    this.#publisher = ros.advertise("std_msgs/msg/String", settings.heartbeat_topic, HEARTBEAT_QOS);
    this.#stops = ros.advertise("std_msgs/msg/String", stopTopic(settings), HEARTBEAT_QOS);
    this.#subscriptions = [
      ros.subscribe("std_msgs/msg/String", stopTopic(settings), HEARTBEAT_QOS, ({ data }) => {
        const [kind, from] = data.split(" ");
        if (from !== this.#serviceId) onOthersStop(kind === "estop" ? kind : "stop");
      }),
      subscribeToBeats(ros, settings, ({ move, moving }) => {
        if (move.startsWith(this.#serviceId)) return;
        this.#lastForeignBeatS = moving ? clockS() : -Infinity;
        if (moving) onOthersMove();
      }),
      ros.subscribe("std_msgs/msg/String", lostTopic(settings), HEARTBEAT_QOS, ({ data }) => {
        if (data === this.#move) onLost();
      }),
    ];
  }

  get hasWatchdog(): boolean {
    return this.ros.publishersOf(lostTopic(this.settings)).length > 0;
  }

  /** Also true until a watchdog has finished stopping the move of a service that died. */
  get isAnotherMoving(): boolean {
    return clockS() - this.#lastForeignBeatS < this.settings.watchdog_timeout_s + 0.5;
  }

  beat(stampS: number): void {
    if (clockS() - this.#lastBeatS < BEAT_PERIOD_S) return;
    this.#lastBeatS = clockS();
    this.#send({ move: this.#move, moving: true, stamp_s: stampS });
  }

  passOn(kind: StopKind): void {
    this.#stops.publish({ data: `${kind} ${this.#serviceId}` });
  }

  endMove(stampS: number): void {
    this.#send({ move: this.#move, moving: false, stamp_s: stampS });
    this.#moves++;
    this.#lastBeatS = -Infinity;
  }

  close(): void {
    for (const endpoint of [this.#publisher, this.#stops, ...this.#subscriptions]) endpoint.close();
  }

  get #move(): string {
    return `${this.#serviceId}/${this.#moves}`;
  }

  #send(beat: Beat): void {
    this.#publisher.publish({ data: JSON.stringify(beat) });
  }
}
