import { LRUCache } from "lru-cache";

interface OpenCall {
  session: string;
  requestId: unknown;
  abort: AbortController;
}

const keyOf = (session: string, requestId: unknown): string =>
  `${session.slice(0, 64)} ${String(requestId).slice(0, 64)}`;

/** The calls in progress, by which a cancel that arrives on another connection finds its call. */
export class OpenCalls {
  readonly #open = new Set<OpenCall>();
  /** A cancel can overtake its call, as they travel on two connections. */
  readonly #early = new LRUCache<string, true>({ max: 256, ttl: 10_000 });

  async during<T>(session: string, requestId: unknown, abort: AbortController, work: () => Promise<T>): Promise<T> {
    const call = { session, requestId, abort };
    if (this.#early.has(keyOf(session, requestId))) abort.abort();
    this.#open.add(call);
    try {
      return await work();
    } finally {
      this.#open.delete(call);
    }
  }

  cancel(session: string, requestId: unknown): void {
    const calls = [...this.#open].filter((call) => call.session === session && call.requestId === requestId);
    for (const { abort } of calls) abort.abort();
    if (calls.length === 0 && session) this.#early.set(keyOf(session, requestId), true);
  }

  /** Without a session, every call. */
  cancelAll(session?: string): void {
    for (const call of this.#open) if (session === undefined || call.session === session) call.abort.abort();
  }
}
