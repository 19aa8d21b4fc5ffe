import { z } from "zod";
import { path, secret } from "../fields.ts";
import { GRPC_SERVICES, type GrpcKey, type HostedKey } from "../services.ts";

type Text = z.ZodDefault<z.ZodString>;

const endpoints = Object.fromEntries(
  GRPC_SERVICES.flatMap(({ name, process, grpc: { key, port } }) => {
    const usual = `127.0.0.1:${port}`;
    const listen = z.string().regex(/^\S+:\d{1,5}$/, `expected host:port, such as ${usual}`);
    const [address, where] = [z.string().min(1), `Where other services dial ${name}.`];
    return [
      [`${key}_listen`, listen.default(usual).describe(`Where \`serve ${name}\` listens.`)],
      [
        `${key}_address`,
        process === "tasks"
          ? address.optional().describe(`${where} Unset, \`serve mcp\` hosts it.`)
          : address.default(usual).describe(where),
      ],
    ];
  }),
) as Record<`${GrpcKey}_listen` | `${Exclude<GrpcKey, HostedKey>}_address`, Text> &
  Record<`${HostedKey}_address`, z.ZodOptional<z.ZodString>>;

export const grpc = z.strictObject({
  ...endpoints,
  vision_replicas: z
    .array(z.string().regex(/^[^\s/,]+:\d{1,5}$/, "expected host:port, such as gpu-box:8052"))
    .default([])
    .describe("Vision elsewhere, as `host:port`: a GPU box, or several. They are asked before the robot's own."),
  vision_fallback: z.boolean().default(true).describe("Whether the robot's own vision answers while they cannot."),
  token: secret()
    .optional()
    .describe("The token that services expect of each other. Unset, `mcp.token` applies. Any but loopback needs one."),
  tls_cert: path().optional().describe("The certificate that a service on the network shows, and its callers trust."),
  tls_key: path().optional().describe("Its private key. Only the machine that serves needs it."),
  tls_name: z.string().min(1).default("robot-control").describe("The name that callers expect in the certificate."),
  plaintext: z.boolean().default(false).describe("Goes without TLS off loopback, as behind a proxy that provides it."),
});
