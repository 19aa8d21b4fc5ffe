// grpc-js has round robin, but not gRPC's client-side health checking. This policy adds the one to the other.
// Its stable API cannot: 1.14.7 ignores `healthCheckConfig`, and `outlier_detection` counts only failed calls. With both,
// a replica that said NOT_SERVING still got calls 20 s later. The experimental API is why package.json holds the minor.
import {
  type ChannelOptions,
  Client,
  connectivityState,
  credentials,
  experimental,
  type ServiceError,
  status as Status,
} from "@grpc/grpc-js";
import { service as healthService } from "grpc-health-check";

export const HEALTHY_ROUND_ROBIN = "healthy_round_robin";

const CHECK_PERIOD_MS = 1000;
const CHECK_TIMEOUT_MS = 2000;
/** One failure through a proxy may only mean that one of the replicas behind it has just died. */
const TOLERATED_FAILURES = 1;

/** It asks with Check. A Watch through a proxy would follow one replica, and take its end for that of all. */
class CheckedSubchannel extends experimental.BaseSubchannelWrapper {
  #timer: NodeJS.Timeout | undefined;
  #failures = 0;

  override ref(): void {
    super.ref();
    this.#timer ??= setInterval(() => this.#check(), CHECK_PERIOD_MS).unref();
  }

  protected override destroy(): void {
    super.destroy();
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #check(): void {
    if (this.getConnectivityState() !== connectivityState.READY) return;
    const { path, requestSerialize, responseDeserialize } = healthService.Check!;
    // The address and the credentials are those of the connection that is passed in.
    new Client("", credentials.createInsecure(), { channelOverride: this.getChannel() }).makeUnaryRequest(
      path,
      requestSerialize,
      responseDeserialize,
      { service: "" },
      { deadline: Date.now() + CHECK_TIMEOUT_MS },
      (error: ServiceError | null, response?: { status?: string }) => {
        this.#failures = error && error.code !== Status.UNIMPLEMENTED ? this.#failures + 1 : 0;
        if (!error) this.setHealthy(response?.status === "SERVING");
        else if (this.#failures !== TOLERATED_FAILURES) this.setHealthy(this.#failures === 0);
      },
    );
  }
}

class HealthBalancer implements experimental.LoadBalancer {
  readonly #roundRobin: experimental.ChildLoadBalancerHandler;

  constructor(helper: experimental.ChannelControlHelper) {
    this.#roundRobin = new experimental.ChildLoadBalancerHandler(
      experimental.createChildChannelControlHelper(helper, {
        createSubchannel: (address, options) => new CheckedSubchannel(helper.createSubchannel(address, options)),
      }),
    );
  }

  updateAddressList(
    endpoints: experimental.StatusOr<experimental.Endpoint[]>,
    _: experimental.TypedLoadBalancingConfig,
    options: ChannelOptions,
    note: string,
  ): boolean {
    const config = experimental.parseLoadBalancingConfig({ round_robin: {} });
    return this.#roundRobin.updateAddressList(endpoints, config, options, note);
  }

  exitIdle = (): void => this.#roundRobin.exitIdle();
  resetBackoff = (): void => this.#roundRobin.resetBackoff();
  destroy = (): void => this.#roundRobin.destroy();
  getTypeName = (): string => HEALTHY_ROUND_ROBIN;
}

class HealthBalancerConfig implements experimental.TypedLoadBalancingConfig {
  static createFromJson = (): HealthBalancerConfig => new HealthBalancerConfig();
  getLoadBalancerName = (): string => HEALTHY_ROUND_ROBIN;
  toJsonObject = (): object => ({ [HEALTHY_ROUND_ROBIN]: {} });
}

experimental.registerLoadBalancerType(HEALTHY_ROUND_ROBIN, HealthBalancer, HealthBalancerConfig);
