import type { Logger, Settings } from "@robot-control/config";
import { VisionService } from "@robot-control/contracts/vision";
import { type Client, connectReplicas, RpcError, Status } from "@robot-control/rpc";
import { Peer } from "./peer.ts";
import { replicaFault } from "./replica-fault.ts";
import { ToolFailure } from "./tool-failure.ts";

type Vision = Client<typeof VisionService>;

const FALLBACK_NOTE = "The robot's own vision answered, as the remote one did not.";

/** Faults of the call, which the robot's own vision would not cure. */
const FINAL = [Status.DEADLINE_EXCEEDED, Status.INVALID_ARGUMENT, Status.OUT_OF_RANGE, Status.RESOURCE_EXHAUSTED];

const hasNote = (value: unknown): value is { note: string } => value instanceof Object && "note" in value;

/** Vision on the replicas, if there are any, and on the robot while they are gone. */
export class VisionPeer extends Peer<typeof VisionService> {
  /** What its last answer said of depth. */
  ignoresDepth = false;
  readonly #replicas: Vision | undefined;
  #replicaFault: string | undefined;

  constructor(
    private readonly grpc: Settings["grpc"],
    private readonly log: Logger,
  ) {
    super("vision", VisionService, grpc);
    if (grpc.vision_replicas.length > 0) this.#replicas = connectReplicas(VisionService, grpc.vision_replicas, grpc);
  }

  /** How the replicas fared in the last call. Unset if there are none. */
  get replicaStatus(): { state: "ok" | "down"; detail?: string } | undefined {
    if (!this.#replicas || this.offReason) return undefined;
    return this.#replicaFault ? { state: "down", detail: this.#replicaFault } : { state: "ok" };
  }

  /** For what concerns the robot's own vision, whoever answers its questions. */
  useOwn<T>(work: (client: Vision) => Promise<T>): Promise<T> {
    return super.use(work);
  }

  override async use<T>(work: (client: Vision) => Promise<T>): Promise<T> {
    if (!this.#replicas || this.offReason) return this.useOwn(work);
    try {
      const answer = await work(this.#replicas);
      if (this.#replicaFault) this.log.info("The remote vision answers again.");
      this.#replicaFault = undefined;
      return answer;
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      if (FINAL.includes(error.code) || error.isOwnCancel) throw this.failureOf(error);
      const fault = replicaFault(this.grpc.vision_replicas, error.message);
      if (!this.#replicaFault) this.log.warn(fault);
      this.#replicaFault = fault;
      if (!this.grpc.vision_fallback) throw new ToolFailure("unavailable", fault);
    }
    const answer = await this.useOwn(work);
    if (hasNote(answer)) answer.note = `${answer.note} ${FALLBACK_NOTE}`.trim();
    return answer;
  }

  override close(): void {
    this.#replicas?.close();
    super.close();
  }
}
