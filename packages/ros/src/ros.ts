import type { Messages, MessageType, Services, ServiceType } from "./messages.ts";

export interface Qos {
  /** A reliable subscription hears nothing from a best-effort publisher. */
  readonly reliable: boolean;
  /** Transient local: a late subscription gets the last `depth` messages. Both sides must ask for it. */
  readonly latched?: boolean;
  readonly depth: number;
}

/** A publisher or a subscription on the graph, ours included. */
export interface Endpoint {
  /** New each time that it is made, as when its node restarts. */
  readonly id: string;
  readonly node: string;
  readonly type: string;
  readonly reliable: boolean;
  readonly latched: boolean;
}

export interface Closable {
  close(): void;
}

export interface Publisher<Message> extends Closable {
  publish(message: Message): void;
}

export type ServiceHandler<T extends ServiceType> = (
  request: Services[T]["request"],
) => Promise<Services[T]["response"]>;

/** Most peers are found within a second. On a busy computer one in ten is found only at DDS's next try, 3 s later. */
export const DISCOVERY_MS = 3500;

/** One node: all that the services need of ROS 2. Discovery takes up to seconds, so an empty graph proves nothing. */
export interface Ros {
  readonly nodeName: string;
  subscribe<T extends MessageType>(
    type: T,
    topic: string,
    qos: Qos,
    onMessage: (message: Messages[T]) => void,
  ): Closable;
  advertise<T extends MessageType>(type: T, topic: string, qos: Qos): Publisher<Messages[T]>;
  /** Throws if the type's interface package is not installed. */
  serve<T extends ServiceType>(type: T, name: string, handler: ServiceHandler<T>): Closable;
  publishersOf(topic: string): Endpoint[];
  subscribersOf(topic: string): Endpoint[];
  topics(): string[];
  /** The robot's clock, in seconds: `/clock` with `use_sim_time`, and otherwise this machine's. */
  nowS(): number;
  /** Ends everything that this node made. Later publishes are dropped. Wait for it before the process exits. */
  close(): void | Promise<void>;
}

/** The simulator advertises this topic, and sends nothing on it, so that its state is kept apart from a real robot's. */
export const SIMULATOR_TOPIC = "/robot_control/simulator";
