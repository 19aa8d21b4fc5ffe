/** Like the vendor's plugin: no SDK, no token, a lax Accept header, and one handshake in its whole life. */
export class VendorClient {
  #session: string | null = null;
  #nextId = 1;

  constructor(
    private readonly url: string,
    private readonly accept: string,
  ) {}

  async initialize(name = "openclaw") {
    const clientInfo = { name, version: "1.0.0" };
    const result = await this.request("initialize", { protocolVersion: "2025-03-26", capabilities: {}, clientInfo });
    if (!this.#session) throw new Error("The server gave no session id.");
    return result;
  }

  async request(method: string, params: object = {}) {
    const response = await fetch(this.url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        accept: this.accept,
        ...(this.#session ? { "mcp-session-id": this.#session } : {}),
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: this.#nextId++, method, params }),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    this.#session ??= response.headers.get("mcp-session-id");
    const body = await response.text();
    // It reads only the kind of answer that it asked for.
    return JSON.parse(this.accept.includes("event-stream") ? /^data: (.*)$/m.exec(body)![1]! : body).result;
  }
}
