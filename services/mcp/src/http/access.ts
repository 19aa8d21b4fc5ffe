import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { isLoopback, OPERATOR_ONLY, type Settings, withoutBrackets } from "@robot-control/config";

export interface Refusal {
  status: 401 | 403;
  message: string;
}

const hostnameOf = (host: string): string => withoutBrackets(URL.parse(`http://${host}`)?.hostname ?? "");

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

function carries({ authorization = "" }: IncomingHttpHeaders, token: string): boolean {
  const sent = /^bearer +(\S+)$/i.exec(authorization)?.[1] ?? "";
  return timingSafeEqual(digest(sent), digest(token));
}

/** Decides who may come in. */
export class Access {
  readonly origins: string[];
  readonly #names: Set<string>;

  constructor(private readonly settings: Settings["mcp"]) {
    const names = ["localhost", hostname(), `${hostname()}.local`, settings.host, ...settings.allowed_hosts];
    this.#names = new Set(names.map(hostnameOf).filter(Boolean));
    this.origins = settings.allowed_origins.map((origin) => new URL(origin).origin);
  }

  /** Keeps other sites' pages out. DNS rebinding needs a name, so every bare address is let through. */
  checkSite(headers: IncomingHttpHeaders): Refusal | undefined {
    const { host = "", origin } = headers;
    const name = hostnameOf(host);
    if (!isIP(name) && !this.#names.has(name)) {
      return { status: 403, message: "This server does not go by that host name. Add it to mcp.allowed_hosts." };
    }
    // An <img> on another site sends no Origin, and could show the camera there. A link to the console may be followed.
    const isEmbedded = origin === undefined && /^(cross|same)-site$/.test(String(headers["sec-fetch-site"]));
    if (isEmbedded && headers["sec-fetch-dest"] !== "document") {
      return { status: 403, message: "Other sites' pages may not load anything from this server." };
    }
    if (origin !== undefined && URL.parse(origin)?.host !== host.toLowerCase() && !this.origins.includes(origin)) {
      return {
        status: 403,
        message: "Pages from that origin may not call this server. Add it to mcp.allowed_origins.",
      };
    }
    return undefined;
  }

  /** Without `mcp.operator_token`, whoever may come in is. */
  isOperator(headers: IncomingHttpHeaders): boolean {
    const { operator_token } = this.settings;
    return !operator_token || carries(headers, operator_token);
  }

  /** In place of `checkToken`, for what only the operator may do. */
  checkOperator(headers: IncomingHttpHeaders, remoteAddress: string | undefined): Refusal | undefined {
    const refusal = this.checkToken(headers, remoteAddress);
    if (this.isOperator(headers) || (refusal && headers.authorization === undefined)) return refusal;
    return { status: 403, message: OPERATOR_ONLY };
  }

  checkToken(headers: IncomingHttpHeaders, remoteAddress: string | undefined): Refusal | undefined {
    const { token, operator_token, loopback_without_token } = this.settings;
    if (!token) return undefined;
    if (headers.authorization === undefined) {
      // A proxy on this machine connects from loopback on behalf of anybody.
      const isProxied = ["forwarded", "x-forwarded-for", "x-real-ip", "via"].some((name) => name in headers);
      if (loopback_without_token && isLoopback(remoteAddress ?? "") && !isProxied) return undefined;
      return { status: 401, message: "This server needs its token, as the header Authorization: Bearer <token>." };
    }
    const isKnown = [token, operator_token].some((known) => known && carries(headers, known));
    return isKnown ? undefined : { status: 401, message: "The token is wrong." };
  }
}
