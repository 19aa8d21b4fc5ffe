import { z } from "zod";
import { path, secret } from "../fields.ts";

const listen = (service: string, port: number): z.ZodDefault<z.ZodString> =>
  z
    .string()
    .regex(/^\S+:\d{1,5}$/, `expected host:port, such as 127.0.0.1:${port}`)
    .default(`127.0.0.1:${port}`)
    .describe(`Where \`serve ${service}\` listens.`);

const address = (service: string, port: number): z.ZodDefault<z.ZodString> =>
  z.string().min(1).default(`127.0.0.1:${port}`).describe(`Where other services dial ${service}.`);

// The ports lie below the range from which Linux hands out ports to outgoing connections.
export const grpc = z.strictObject({
  camera_listen: listen("camera", 8051),
  camera_address: address("camera", 8051),
  vision_listen: listen("vision", 8052),
  vision_address: address("vision", 8052),
  vision_replicas: z
    .array(z.string().regex(/^[^\s/,]+:\d{1,5}$/, "expected host:port, such as gpu-box:8052"))
    .default([])
    .describe("Vision elsewhere, as `host:port`: a GPU box, or several. They are asked before the robot's own."),
  vision_fallback: z.boolean().default(true).describe("Whether the robot's own vision answers while they cannot."),
  pose_listen: listen("pose-resolver", 8053),
  pose_address: address("pose-resolver", 8053),
  motion_listen: listen("motion", 8054),
  motion_address: address("motion", 8054),
  token: secret()
    .optional()
    .describe("The token that services expect of each other. Unset, `mcp.token` applies. Any but loopback needs one."),
  tls_cert: path().optional().describe("The certificate that a service on the network shows, and its callers trust."),
  tls_key: path().optional().describe("Its private key. Only the machine that serves needs it."),
  tls_name: z.string().min(1).default("robot-control").describe("The name that callers expect in the certificate."),
  plaintext: z.boolean().default(false).describe("Goes without TLS off loopback, as behind a proxy that provides it."),
});
