import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";

/** What follows a request from service to service. */
export interface Request {
  readonly id: string;
  /** In W3C's form. */
  readonly traceparent?: string | undefined;
}

/** What a caller said of its request, if anything. */
export type Origin = Partial<Request>;

export interface Operation {
  readonly kind: "tool" | "grpc_server" | "grpc_client";
  /** Such as `GetBbox` or `robotcontrol.camera.v1.CameraService/Capture`. It becomes a label, so never a caller's text. */
  readonly name: string;
}

export interface Observation {
  /** Makes this operation the parent of those within it. */
  readonly traceparent?: string | undefined;
  end(outcome: string): void;
}

export type Observer = (operation: Operation, request: Request) => Observation;

export interface Sink {
  readonly observe: Observer;
  close(): Promise<void>;
}

export interface Activity {
  readonly request: Request;
  /** Whatever the work logs or calls belongs to the request. */
  run<T>(work: () => T): T;
  /** With "ok", or with a failure's code. */
  end(outcome: string): void;
}

/** Empty unless traces or metrics are on. */
export const observers = new Set<Observer>();

const storage = new AsyncLocalStorage<Request>();

export const currentRequest = (): Request | undefined => storage.getStore();

/** Reads the two headers, of HTTP or gRPC. One that is malformed is dropped, as it would end up in logs. */
export function originOf(header: (name: string) => unknown): Origin {
  const matching = (name: string, form: RegExp): string | undefined => {
    const value = header(name);
    return typeof value === "string" && form.test(value) ? value : undefined;
  };
  return {
    id: matching("x-request-id", /^[\w.-]{1,64}$/),
    traceparent: matching("traceparent", /^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$/),
  };
}

/** Without an origin, the operation is part of the request in hand. */
export function begin(operation: Operation, origin: Origin | undefined = currentRequest()): Activity {
  const parent = { id: origin?.id ?? randomUUID(), traceparent: origin?.traceparent };
  const observations = [...observers].map((observe) => observe(operation, parent));
  const request = {
    ...parent,
    traceparent: observations.find((o) => o.traceparent)?.traceparent ?? parent.traceparent,
  };
  return {
    request,
    run: (work) => storage.run(request, work),
    end(outcome) {
      for (const observation of observations) observation.end(outcome);
    },
  };
}

/** What every log line gains while a request is in hand. */
export function logFields(): { request_id?: string; trace_id?: string | undefined } {
  const request = currentRequest();
  return request ? { request_id: request.id, trace_id: request.traceparent?.split("-")[1] } : {};
}
