import type { FastifyReply } from "fastify";

/** Aborts once nobody waits for the reply. */
export function whileConnected(reply: FastifyReply): AbortSignal {
  const abort = new AbortController();
  reply.raw.once("close", () => abort.abort());
  return abort.signal;
}
