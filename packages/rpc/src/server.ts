import { createHash, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import type { DescMessage, DescMethod, DescService, Message, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import {
  Server,
  type ServerUnaryCall,
  type ServerWritableStream,
  status as Status,
  type sendUnaryData,
  type UntypedHandleCall,
} from "@grpc/grpc-js";
import { OPERATOR_ONLY } from "@robot-control/config";
import { begin, originOf } from "@robot-control/telemetry";
import { HealthImplementation } from "grpc-health-check";
import { addReflection } from "./reflection.ts";
import { outcomeOf, RpcError } from "./rpc-error.ts";
import { isOnNetwork, type Security, serverCredentials } from "./security.ts";
import { CHANNEL_OPTIONS, KEEPALIVE_OPTIONS, methodDefinition } from "./wire.ts";

export interface CallContext {
  /** Aborts on a cancel, a dropped connection or the deadline. */
  readonly signal: AbortSignal;
  /** On `Date.now()`'s scale; Infinity if the caller set none. */
  readonly deadlineMs: number;
}

type Handler<M> = M extends { input: infer I extends DescMessage; output: infer O extends DescMessage }
  ? M extends { methodKind: "server_streaming" }
    ? (request: MessageShape<I>, context: CallContext, send: (response: MessageInitShape<O>) => void) => Promise<void>
    : (request: MessageShape<I>, context: CallContext) => Promise<MessageInitShape<O>> | MessageInitShape<O>
  : never;

export type Handlers<S extends DescService> = { [Name in keyof S["method"]]: Handler<S["method"][Name]> };

type LogLine = (details: object, message: string) => void;

/** For each method that may need the operator's token, whether this request does. */
export type OperatorOnly<S extends DescService> = {
  [Name in keyof S["method"]]?: (request: MessageShape<S["method"][Name]["input"]>) => boolean;
};

/** If a token is set, every call but health and reflection must carry it as a bearer token. */
export interface ServeOptions<S extends DescService = DescService> extends Security {
  /** `host:port`. Port 0 takes any free one. */
  readonly listen: string;
  /** If set, it may do all that `token` may, and it alone may make the calls in `operatorOnly`. */
  readonly operatorToken?: string | undefined;
  readonly operatorOnly?: OperatorOnly<S>;
  /** Gets a line for each call, and an error for each that fails with no `RpcError`, which is a bug. */
  readonly log?: { error: LogLine; info?: LogLine; debug?: LogLine };
}

export interface RunningService {
  /** `host:port`, with the port that was really taken. */
  readonly address: string;
  close(): Promise<void>;
}

type Call = ServerUnaryCall<object, object> | ServerWritableStream<object, object>;
type AnyHandler = (request: object, context: CallContext, send?: (response: object) => void) => unknown;

/** How long calls in flight may take to end at shutdown, so that a caller gets its last message. */
const SHUTDOWN_GRACE_MS = 1000;

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

const carries = (call: Call, token: string): boolean =>
  timingSafeEqual(digest(String(call.metadata.get("authorization")[0])), digest(`Bearer ${token}`));

function checkToken(call: Call, method: DescMethod, { token, operatorToken, operatorOnly }: ServeOptions): void {
  if (operatorToken && carries(call, operatorToken)) return;
  if (token && !carries(call, token)) {
    throw new RpcError(Status.UNAUTHENTICATED, "The gRPC token is missing or wrong. Set the same one on both sides.");
  }
  if (operatorToken && operatorOnly?.[method.localName]?.(call.request as Message)) {
    throw new RpcError(Status.PERMISSION_DENIED, OPERATOR_ONLY);
  }
}

function adapt(method: DescMethod, handler: AnyHandler, options: ServeOptions): UntypedHandleCall {
  const { log } = options;
  async function handle(call: Call, send?: (response: object) => void): Promise<object> {
    const abort = new AbortController();
    const onCancel = (): void => abort.abort(new RpcError(Status.CANCELLED, "The call was cancelled."));
    call.on("cancelled", onCancel);
    if (call.cancelled) onCancel();
    try {
      checkToken(call, method, options);
      const context = { signal: abort.signal, deadlineMs: Number(call.getDeadline()) };
      return (await handler(call.request, context, send)) as object;
    } catch (error) {
      if (error instanceof RpcError) throw error;
      if (abort.signal.aborted) throw abort.signal.reason;
      log?.error({ err: error }, `${method.name} failed`);
      throw new RpcError(Status.INTERNAL, `${method.name} failed: ${error instanceof Error ? error.message : error}`);
    } finally {
      // grpc-js also reports a call that ended well as cancelled.
      call.off("cancelled", onCancel);
    }
  }
  const operation = { kind: "grpc_server", name: `${method.parent.typeName}/${method.name}` } as const;
  // Those that only read a state, or keep something going, are called all the time.
  const level = /^(Get|Watch|Listen|Renew|Steer)/.test(method.name) ? "debug" : "info";
  function run(call: Call, send?: (response: object) => void): Promise<object> {
    const activity = begin(
      operation,
      originOf((name) => call.metadata.get(name)[0]),
    );
    const startMs = performance.now();
    const end = (outcome: string): void => {
      activity.end(outcome);
      log?.[level]?.({ outcome, ms: Math.round(10 * (performance.now() - startMs)) / 10 }, method.name);
    };
    return activity.run(() => {
      const response = handle(call, send);
      response.then(
        () => end("ok"),
        (error) => end(outcomeOf(error)),
      );
      return response;
    });
  }
  if (method.methodKind === "server_streaming") {
    return (call: ServerWritableStream<object, object>) => {
      run(call, (response) => call.write(response)).then(
        () => call.end(),
        (error) => call.emit("error", error),
      );
    };
  }
  return (call: ServerUnaryCall<object, object>, reply: sendUnaryData<object>) => {
    run(call).then((response) => reply(null, response), reply);
  };
}

/** Serves one service, with standard gRPC health and reflection. */
export async function serve<S extends DescService>(
  service: S,
  handlers: Handlers<S>,
  options: ServeOptions<S>,
): Promise<RunningService> {
  const credentials = serverCredentials(options.listen, options);
  const server = new Server({ ...CHANNEL_OPTIONS, ...(isOnNetwork(options.listen) && KEEPALIVE_OPTIONS) });
  const byName = <T>(make: (method: DescMethod) => T): Record<string, T> =>
    Object.fromEntries(service.methods.map((method) => [method.localName, make(method)]));
  server.addService(
    byName(methodDefinition),
    byName((method) =>
      adapt(method, (handlers[method.localName] as AnyHandler).bind(handlers), options as ServeOptions),
    ),
  );
  const health = new HealthImplementation({ "": "SERVING", [service.typeName]: "SERVING" });
  health.addToServer(server);
  addReflection(server, service);

  const bind = promisify(server.bindAsync.bind(server));
  const port = await bind(options.listen, credentials).catch((cause: Error) => {
    const why = cause.message.includes("EADDRINUSE") ? "the port is taken" : cause.message;
    throw new Error(
      `${service.name} cannot listen on ${options.listen}: ${why}. Stop what uses it, or change the address in the grpc settings.`,
    );
  });
  return {
    address: options.listen.replace(/\d+$/, String(port)),
    async close() {
      for (const name of ["", service.typeName]) health.setStatus(name, "NOT_SERVING");
      const timer = setTimeout(() => server.forceShutdown(), SHUTDOWN_GRACE_MS);
      await new Promise((resolve) => server.tryShutdown(resolve));
      clearTimeout(timer);
    },
  };
}
