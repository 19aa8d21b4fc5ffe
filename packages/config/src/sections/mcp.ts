import { z } from "zod";
import { count, positive, secret } from "../fields.ts";

export const mcp = z.strictObject({
  host: z.string().min(1).default("127.0.0.1").describe("The address to listen on. Any but loopback needs a token."),
  port: z.int().min(0).max(65535).default(8000).describe("The port to listen on. 0 takes a free one."),
  token: secret().optional().describe("The bearer token that clients must send. `ROBOT_CONTROL_TOKEN` also sets it."),
  operator_token: secret()
    .optional()
    .describe("Once set, only this token releases the e-stop or changes the vision model. Keep it from agents."),
  loopback_without_token: z
    .boolean()
    .default(false)
    .describe("Lets programs on this machine in without the token, as the vendor's plugin needs."),
  allowed_hosts: z
    .array(z.string().min(1))
    .default([])
    .describe("More names under which the server may be reached, besides its addresses and its own host name."),
  allowed_origins: z
    .array(z.url())
    .default([])
    .describe("Web pages that may call the server, such as `https://app.example`, besides its own."),
  disabled_tools: z
    .array(z.string().min(1))
    .default([])
    .describe("Tools that are not offered, or `base`, `arm` or `head` for all that move it. `Stop` always is."),
  max_request_kb: count(64).describe("The largest request."),
  max_calls_per_s: count(200).describe("The call rate of all clients together, `Stop` aside."),
  max_calls_at_once: count(32).describe("The most calls in progress, `Stop` aside."),
  call_timeout_s: positive(55).describe("The longest that a call which looks through the camera may take."),
});
