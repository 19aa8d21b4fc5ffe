import { addAbortListener } from "node:events";
import type { DescMessage, DescMethod, DescService, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import {
  credentials,
  Client as GrpcClient,
  Metadata,
  type MethodDefinition,
  type ServiceError,
  status as Status,
} from "@grpc/grpc-js";
import { service as healthService } from "grpc-health-check";
import { RpcError } from "./rpc-error.ts";
import { CHANNEL_OPTIONS, methodDefinition } from "./wire.ts";

export interface CallOptions {
  /** Every call has a deadline. */
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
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

export interface ConnectOptions {
  readonly token?: string | undefined;
}

const toRpcError = ({ code, details }: ServiceError): RpcError => new RpcError(code, details);

function refuseIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new RpcError(Status.CANCELLED, "The call was cancelled.");
}

/** Connects on the first call, and again whenever the connection is lost. Every failure is an `RpcError`. */
export function connect<S extends DescService>(service: S, address: string, { token }: ConnectOptions = {}): Client<S> {
  const channel = new GrpcClient(address, credentials.createInsecure(), {
    ...CHANNEL_OPTIONS,
    // Left alone, the wait between attempts grows to two minutes.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 500,
    // A proxy in the environment is meant for the internet, not for the robot's own services.
    "grpc.enable_http_proxy": 0,
    "grpc.use_local_subchannel_pool": 1,
  });
  const callArguments = (method: MethodDefinition<object, object>, request: object, { timeoutMs }: CallOptions) => {
    const metadata = new Metadata();
    if (token) metadata.set("authorization", `Bearer ${token}`);
    const deadline = Date.now() + timeoutMs;
    return [method.path, method.requestSerialize, method.responseDeserialize, request, metadata, { deadline }] as const;
  };

  function unary(method: MethodDefinition<object, object>, request: object, options: CallOptions): Promise<object> {
    return new Promise((resolve, reject) => {
      refuseIfAborted(options.signal);
      const call = channel.makeUnaryRequest(...callArguments(method, request, options), (error, response) => {
        listener?.[Symbol.dispose]();
        if (error) reject(toRpcError(error));
        else resolve(response!);
      });
      const listener = options.signal && addAbortListener(options.signal, () => call.cancel());
    });
  }

  async function* stream(
    method: MethodDefinition<object, object>,
    request: object,
    options: CallOptions,
  ): AsyncIterable<object> {
    refuseIfAborted(options.signal);
    const call = channel.makeServerStreamRequest(...callArguments(method, request, options));
    const listener = options.signal && addAbortListener(options.signal, () => call.cancel());
    try {
      yield* call;
    } catch (error) {
      throw toRpcError(error as ServiceError);
    } finally {
      listener?.[Symbol.dispose]();
      // A reader that leaves early ends the call, and has no use for the error that this raises.
      call.on("error", () => {}).cancel();
    }
  }

  const bindMethod = (method: DescMethod) => (request: object, options: CallOptions) =>
    (method.methodKind === "server_streaming" ? stream : unary)(methodDefinition(method), request, options);
  return {
    ...Object.fromEntries(service.methods.map((method) => [method.localName, bindMethod(method)])),
    async checkHealth(options: CallOptions) {
      const { status } = (await unary(healthService.Check!, { service: service.typeName }, options)) as {
        status: string;
      };
      if (status !== "SERVING") throw new RpcError(Status.UNAVAILABLE, `${service.name} is ${status}.`);
    },
    close: () => channel.close(),
  } as Client<S>;
}
