import { addAbortListener } from "node:events";
import type { DescMessage, DescMethod, DescService, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { Metadata, type MethodDefinition, type ServiceError, status as Status } from "@grpc/grpc-js";
import { type Activity, begin } from "@robot-control/telemetry";
import { service as healthService } from "grpc-health-check";
import { type Link, localLink, watchedLink } from "./link.ts";
import { outcomeOf, RpcError } from "./rpc-error.ts";
import { isOnNetwork, type Security } from "./security.ts";
import { methodDefinition } from "./wire.ts";

export interface CallOptions {
  /** Every call has a deadline. */
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
  /** In place of the client's own, for a call that needs the operator's. */
  readonly token?: string | undefined;
}

type Method<M> = M extends { input: infer I extends DescMessage; output: infer O extends DescMessage }
  ? (
      request: MessageInitShape<I>,
      options: CallOptions,
    ) => M extends { methodKind: "server_streaming" } ? AsyncIterable<MessageShape<O>> : Promise<MessageShape<O>>
  : never;

export type Client<S extends DescService> = { [Name in keyof S["method"]]: Method<S["method"][Name]> } & {
  /** The standard gRPC health check. It throws an `RpcError` unless the service is serving. */
  checkHealth(options: CallOptions): Promise<void>;
  close(): void;
};

type Definition = MethodDefinition<object, object>;

/** Connects on the first call, and again whenever the connection is lost. Every failure is an `RpcError`. */
export function connect<S extends DescService>(service: S, address: string, security: Security = {}): Client<S> {
  const link = isOnNetwork(address) ? watchedLink([address], security) : localLink(address, security);
  return clientOn(link, service, security.token);
}

/** Spreads calls over the healthy replicas, and sends one again if its replica dies. So no call may change anything. */
export function connectReplicas<S extends DescService>(
  service: S,
  addresses: readonly string[],
  security: Security = {},
): Client<S> {
  return clientOn(watchedLink(addresses, security, service.typeName), service, security.token);
}

function clientOn<S extends DescService>(link: Link, service: S, ownToken: string | undefined): Client<S> {
  /** All that a call of either kind needs. */
  function prepare(method: Definition, request: object, options: CallOptions, activity?: Activity) {
    const { timeoutMs, signal, token = ownToken } = options;
    if (signal?.aborted) throw new RpcError(Status.CANCELLED, "The call was cancelled.", true);
    const { channel, lost } = link.open();
    const metadata = new Metadata();
    if (token) metadata.set("authorization", `Bearer ${token}`);
    if (activity) metadata.set("x-request-id", activity.request.id);
    if (activity?.request.traceparent) metadata.set("traceparent", activity.request.traceparent);
    const deadline = Date.now() + timeoutMs;
    return {
      channel,
      args: [
        method.path,
        method.requestSerialize,
        method.responseDeserialize,
        request,
        metadata,
        { deadline },
      ] as const,
      /** Gives the function that stops listening. */
      cancelOnAbort(call: { cancel(): void }): () => void {
        const listeners = [signal, lost].map((each) => each && addAbortListener(each, () => call.cancel()));
        return () => {
          for (const listener of listeners) listener?.[Symbol.dispose]();
        };
      },
      errorFrom: ({ code, details }: ServiceError): RpcError =>
        code === Status.CANCELLED && lost?.aborted ? lost.reason : new RpcError(code, details, signal?.aborted),
    };
  }

  function send(method: Definition, request: object, options: CallOptions, activity?: Activity): Promise<object> {
    return new Promise((resolve, reject) => {
      const { channel, args, cancelOnAbort, errorFrom } = prepare(method, request, options, activity);
      const release = cancelOnAbort(
        channel.makeUnaryRequest(...args, (error, response) => {
          release();
          if (error) reject(errorFrom(error));
          else resolve(response!);
        }),
      );
    });
  }

  const beginCall = ({ path }: Definition): Activity => begin({ kind: "grpc_client", name: path.slice(1) });

  function unary(method: Definition, request: object, options: CallOptions): Promise<object> {
    const activity = beginCall(method);
    const response = send(method, request, options, activity);
    response.then(
      () => activity.end("ok"),
      (error) => activity.end(outcomeOf(error)),
    );
    return response;
  }

  async function* receive(prepared: ReturnType<typeof prepare>): AsyncIterable<object> {
    const call = prepared.channel.makeServerStreamRequest(...prepared.args);
    const release = prepared.cancelOnAbort(call);
    try {
      yield* call;
    } catch (error) {
      throw prepared.errorFrom(error as ServiceError);
    } finally {
      release();
      // A reader that leaves early ends the call, and has no use for the error that this raises.
      call.on("error", () => {}).cancel();
    }
  }

  async function* stream(method: Definition, request: object, options: CallOptions): AsyncIterable<object> {
    const activity = beginCall(method);
    let outcome = "ok";
    try {
      yield* receive(prepare(method, request, options, activity));
    } catch (error) {
      outcome = outcomeOf(error);
      throw error;
    } finally {
      activity.end(outcome);
    }
  }

  function bindMethod(method: DescMethod): (request: object, options: CallOptions) => unknown {
    const definition = methodDefinition(method);
    const call = method.methodKind === "server_streaming" ? stream : unary;
    return (request, options) => call(definition, request, options);
  }
  return {
    ...Object.fromEntries(service.methods.map((method) => [method.localName, bindMethod(method)])),
    async checkHealth(options: CallOptions) {
      const request = { service: service.typeName };
      const { status } = (await send(healthService.Check!, request, options)) as { status: string };
      if (status !== "SERVING") throw new RpcError(Status.UNAVAILABLE, `${service.name} is ${status}.`);
    },
    close: () => link.close(),
  } as Client<S>;
}
