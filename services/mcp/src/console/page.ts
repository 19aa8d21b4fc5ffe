import { readFile } from "node:fs/promises";
import type { FastifyInstance } from "fastify";

const FILES = [
  ["/", "index.html", "text/html; charset=utf-8"],
  ["/main.js", "main.js", "text/javascript; charset=utf-8"],
  ["/console.css", "console.css", "text/css; charset=utf-8"],
  ["/icon.svg", "icon.svg", "image/svg+xml"],
] as const;

/** Nothing from elsewhere may run in the page, and no other page may frame it to steal a click. */
const HEADERS = {
  "content-security-policy":
    "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
};

/** The page itself needs no token, as it is where the token is typed. */
export function addPage(app: FastifyInstance): void {
  for (const [path, name, type] of FILES) {
    app.get(path, { config: { isPublic: true } }, async (_, reply) =>
      reply
        .headers(HEADERS)
        .type(type)
        .send(await readFile(new URL(import.meta.resolve(`@robot-control/console/public/${name}`)))),
    );
  }
}
