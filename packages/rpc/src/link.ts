import { setMaxListeners } from "node:events";
import { type ChannelOptions, Client, connectivityState, status as Status } from "@grpc/grpc-js";
import { HEALTHY_ROUND_ROBIN } from "./health-balancer.ts";
import { replicaTarget } from "./replica-resolver.ts";
import { RpcError } from "./rpc-error.ts";
import { channelCredentials, type Security } from "./security.ts";
import { CHANNEL_OPTIONS, KEEPALIVE_OPTIONS, MAX_MESSAGE_BYTES } from "./wire.ts";

/** The way to a service. */
export interface Link {
  /** For one call. `lost` aborts, with an `RpcError`, once there is no hope of an answer. */
  open(): { channel: Client; lost?: AbortSignal };
  close(): void;
}

const CLIENT_OPTIONS: ChannelOptions = {
  ...CHANNEL_OPTIONS,
  // Left alone, the wait between attempts grows to two minutes.
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 500,
  // A proxy in the environment is meant for the internet, not for the robot's own services.
  "grpc.enable_http_proxy": 0,
  "grpc.use_local_subchannel_pool": 1,
};

const RETRY_POLICY = {
  maxAttempts: 5,
  initialBackoff: "0.01s",
  maxBackoff: "0.1s",
  backoffMultiplier: 2,
  // A replica that dies or shuts down in mid-call shows as either.
  retryableStatusCodes: ["UNAVAILABLE", "CANCELLED"],
};

const WATCH_PERIOD_MS = 250;
/** How many looks in a row may find no healthy replica before calls stop waiting for one: a second's worth. */
const PATIENCE_LOOKS = 4;
/** The kernel's wait between attempts to connect doubles to a minute, so the attempt starts afresh every 3 s. */
const REDIAL_LOOKS = 12;

function dialler(target: string, addresses: readonly string[], security: Security, options: ChannelOptions) {
  const credentials = channelCredentials(addresses, security);
  const name = security.tls_name && { "grpc.ssl_target_name_override": security.tls_name };
  return (): Client => new Client(target, credentials, { ...CLIENT_OPTIONS, ...name, ...options });
}

/** To a service on this machine, whose death closes the connection. It costs nothing while idle. */
export function localLink(address: string, security: Security): Link {
  const channel = dialler(address, [address], security, { "grpc.enable_retries": 0 })();
  return { open: () => ({ channel }), close: () => channel.close() };
}

/** To replicas, or across a network, which can fall silent. Only calls that change nothing may be retried. */
export function watchedLink(addresses: readonly string[], security: Security, retriedService?: string): Link {
  const methodConfig = retriedService ? [{ name: [{ service: retriedService }], retryPolicy: RETRY_POLICY }] : [];
  const dial = dialler(replicaTarget(addresses), addresses, security, {
    ...KEEPALIVE_OPTIONS,
    "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ [HEALTHY_ROUND_ROBIN]: {} }], methodConfig }),
    // A call whose request does not fit is not retried, and the default is less than a frame.
    "grpc.per_rpc_retry_buffer_size": MAX_MESSAGE_BYTES,
    "grpc.retry_buffer_size": 8 * MAX_MESSAGE_BYTES,
  });
  const silence = (): RpcError => new RpcError(Status.UNAVAILABLE, "It does not answer on the network.");
  let channel = dial();
  // Only calls that have waited through a whole look are given up, so that one which gRPC refuses can tell the cause.
  let [overdue, waiting] = [new AbortController(), new AbortController()];
  let badLooks = 0;
  const state = (): connectivityState => channel.getChannel().getConnectivityState(true);
  state();

  const watch = setInterval(() => {
    badLooks = state() === connectivityState.READY ? 0 : badLooks + 1;
    if (badLooks < PATIENCE_LOOKS) return;
    overdue.abort(silence());
    [overdue, waiting] = [waiting, new AbortController()];
    if (badLooks % REDIAL_LOOKS !== 0) return;
    channel.close();
    channel = dial();
    state();
  }, WATCH_PERIOD_MS).unref();

  return {
    open() {
      // In any other state the call goes out, or fails at once with gRPC's own account of why.
      if (badLooks >= PATIENCE_LOOKS && state() === connectivityState.CONNECTING) throw silence();
      setMaxListeners(0, waiting.signal);
      return { channel, lost: waiting.signal };
    },
    close() {
      clearInterval(watch);
      channel.close();
    },
  };
}
