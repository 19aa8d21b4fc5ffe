import type { DescService } from "@bufbuild/protobuf";
import { CameraService } from "@robot-control/contracts/camera";
import { MotionService } from "@robot-control/contracts/motion";
import { PoseService } from "@robot-control/contracts/pose";
import { VisionService } from "@robot-control/contracts/vision";
import { type Client, connect, RpcError, Status } from "@robot-control/rpc";
import { ToolFailure } from "./tool-failure.ts";

const HEALTH_TIMEOUT_MS = 2000;

/** A service that the facade calls. It begins as starting, and then has an address or is turned off. */
export class Peer<Service extends DescService = DescService> {
  #client: Client<Service> | undefined;
  #address = "";
  #offReason: string | undefined;

  constructor(
    readonly name: string,
    private readonly service: Service,
    private readonly token: string | undefined,
  ) {}

  /** Why this run has no such service, if it has none. */
  get offReason(): string | undefined {
    return this.#offReason;
  }

  /** Empty until it is dialled. */
  get address(): string {
    return this.#address;
  }

  dial(address: string): void {
    this.close();
    this.#address = address;
    this.#client = connect(this.service, address, { token: this.token });
  }

  turnOff(reason: string): void {
    this.#offReason = reason;
  }

  /** Does some work with the service's client. Whatever goes wrong on the way becomes a `ToolFailure`. */
  async use<T>(work: (client: Client<Service>) => Promise<T>): Promise<T> {
    if (this.#offReason) throw new ToolFailure("unavailable", this.#offReason);
    if (!this.#client) throw new ToolFailure("unavailable", `The ${this.name} service is starting. Try again shortly.`);
    try {
      return await work(this.#client);
    } catch (error) {
      throw error instanceof RpcError ? this.#failureOf(error) : error;
    }
  }

  checkHealth(): Promise<void> {
    return this.use((client) => client.checkHealth({ timeoutMs: HEALTH_TIMEOUT_MS }));
  }

  close(): void {
    this.#client?.close();
  }

  #failureOf({ code, message }: RpcError): ToolFailure {
    switch (code) {
      case Status.DEADLINE_EXCEEDED:
        return new ToolFailure("timeout", `The ${this.name} service did not answer in time. Check it with GetStatus.`);
      case Status.INVALID_ARGUMENT:
      case Status.OUT_OF_RANGE:
        return new ToolFailure("out_of_range", message);
      case Status.RESOURCE_EXHAUSTED:
        return new ToolFailure("busy", message);
      // grpc-js reports a stream that the other end dropped as cancelled. Our own cancels never get this far.
      case Status.CANCELLED:
      case Status.UNAVAILABLE:
        return new ToolFailure(
          "unavailable",
          `The ${this.name} service at ${this.#address} is down. Its log says why; \`robot_control serve ${this.name}\` starts it.`,
        );
      default:
        return new ToolFailure("unavailable", `The ${this.name} service failed. ${message}`);
    }
  }
}

export interface Peers {
  camera: Peer<typeof CameraService>;
  vision: Peer<typeof VisionService>;
  pose: Peer<typeof PoseService>;
  motion: Peer<typeof MotionService>;
}

export const createPeers = (token: string | undefined): Peers => ({
  camera: new Peer("camera", CameraService, token),
  vision: new Peer("vision", VisionService, token),
  pose: new Peer("pose-resolver", PoseService, token),
  motion: new Peer("motion", MotionService, token),
});

/** Why the tools cannot all be called yet. Empty once they can. */
export async function readinessProblems(peers: Peers): Promise<string[]> {
  const expected: Peer[] = Object.values(peers).filter((peer) => !peer.offReason);
  const checks = await Promise.allSettled(expected.map((peer) => peer.checkHealth()));
  return checks.flatMap((check) => (check.status === "rejected" ? (check.reason as Error).message : []));
}
