import { EventEmitter } from "node:events";
import type { DescService } from "@bufbuild/protobuf";
import { type Client, connect, RpcError, type Security, Status } from "@robot-control/rpc";
import { ToolFailure } from "./tool-failure.ts";

const HEALTH_TIMEOUT_MS = 2000;

/** A service that is called. It begins as starting, and then has an address or is turned off, either of which is a change. */
export class Peer<Service extends DescService = DescService> extends EventEmitter<{ change: [] }> {
  #client: Client<Service> | undefined;
  #address = "";
  #offReason: string | undefined;

  constructor(
    readonly name: string,
    private readonly service: Service,
    private readonly security: Security,
  ) {
    super();
  }

  /** Why this run has no such service, if it has none. */
  get offReason(): string | undefined {
    return this.#offReason;
  }

  /** Empty until it is dialled. */
  get address(): string {
    return this.#address;
  }

  dial(address: string): void {
    this.#client?.close();
    this.#address = address;
    this.#client = connect(this.service, address, this.security);
    this.emit("change");
  }

  turnOff(reason: string): void {
    this.#offReason = reason;
    this.emit("change");
  }

  /** Does some work with the service's client. Whatever goes wrong on the way becomes a `ToolFailure`. */
  async use<T>(work: (client: Client<Service>) => Promise<T>): Promise<T> {
    if (this.#offReason) throw new ToolFailure("unavailable", this.#offReason);
    if (!this.#client) throw new ToolFailure("unavailable", `The ${this.name} service is starting. Try again shortly.`);
    try {
      return await work(this.#client);
    } catch (error) {
      throw error instanceof RpcError ? this.failureOf(error) : error;
    }
  }

  checkHealth(): Promise<void> {
    return this.use((client) => client.checkHealth({ timeoutMs: HEALTH_TIMEOUT_MS }));
  }

  close(): void {
    this.#client?.close();
  }

  protected failureOf({ code, message }: RpcError): ToolFailure {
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
