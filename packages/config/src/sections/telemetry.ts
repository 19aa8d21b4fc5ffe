import { z } from "zod";

export const telemetry = z.strictObject({
  otlp_endpoint: z
    .url({ protocol: /^https?$/, error: "expected an address such as http://127.0.0.1:4318" })
    .optional()
    .describe("An OpenTelemetry collector that takes OTLP over HTTP. Unset, there are no traces."),
  metrics_port: z
    .int()
    .min(1)
    .max(65_529)
    .optional()
    .describe("The first port for Prometheus. Each other process adds its own offset. Unset, there are no metrics."),
  metrics_host: z
    .string()
    .min(1)
    .default("127.0.0.1")
    .describe("The address on which metrics are served, with no token."),
});
