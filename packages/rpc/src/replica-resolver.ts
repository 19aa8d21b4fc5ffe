import { lookup } from "node:dns/promises";
import { experimental, status as Status } from "@grpc/grpc-js";

const SCHEME = "replicas";
/** How soon a replica that was added under a name gets calls. */
const REFRESH_MS = 10_000;

async function endpointsOf(address: string): Promise<experimental.Endpoint[]> {
  const { host = address, port = 443 } = experimental.splitHostPort(address) ?? {};
  const found = await lookup(host, { all: true });
  // A machine with both kinds of address is one replica, and most listen on IPv4.
  const v4 = found.filter(({ family }) => family === 4);
  return (v4.length > 0 ? v4 : found).map(({ address: ip }) => ({ addresses: [{ host: ip, port }] }));
}

/**
 * Takes a list of names and IP addresses. In grpc-js 1.14.7 a list of names fails under both `ipv4:` and `dns:`, and
 * `dns:` has no timer, so it misses a replica that is added while the others stay connected.
 */
class ReplicaResolver implements experimental.Resolver {
  readonly #addresses: string[];
  /** What each address last stood for. A name server that fails for a moment takes no replica away. */
  readonly #known = new Map<string, experimental.Endpoint[]>();
  #told: string | undefined;
  #refresh: NodeJS.Timeout | undefined;

  constructor(
    { path }: experimental.GrpcUri,
    private readonly listener: experimental.ResolverListener,
  ) {
    this.#addresses = path.split(",");
  }

  static getDefaultAuthority({ path }: experimental.GrpcUri): string {
    return path.split(",")[0]!;
  }

  updateResolution(): void {
    this.#refresh ??= setInterval(() => this.updateResolution(), REFRESH_MS).unref();
    // Each by itself, so that a slow name does not hold up the others.
    for (const address of this.#addresses) {
      void endpointsOf(address)
        .catch(() => this.#known.get(address) ?? [])
        .then((endpoints) => {
          this.#known.set(address, endpoints);
          setImmediate(() => this.#tell());
        });
    }
  }

  destroy(): void {
    clearInterval(this.#refresh);
    this.#refresh = this.#told = undefined;
  }

  /** Only of a change, as the balancer starts afresh on every word. */
  #tell(): void {
    const endpoints = [...this.#known.values()].flat();
    const summary = endpoints.map(experimental.endpointToString).sort().join();
    if (!this.#refresh || summary === this.#told) return;
    if (endpoints.length === 0 && this.#known.size < this.#addresses.length) return;
    this.#told = summary;
    const unknown = { code: Status.UNAVAILABLE, details: `No address is known for ${this.#addresses.join(", ")}` };
    const result = endpoints.length > 0 ? experimental.statusOrFromValue(endpoints) : undefined;
    this.listener(result ?? experimental.statusOrFromError(unknown), {}, null, "");
  }
}

experimental.registerResolver(SCHEME, ReplicaResolver);

export const replicaTarget = (addresses: readonly string[]): string => `${SCHEME}:///${addresses.join(",")}`;
