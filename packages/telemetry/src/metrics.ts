import { once } from "node:events";
import { createServer } from "node:http";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Operation, Sink } from "./request.ts";

const BUCKETS_S = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];
/** The library's 10 ms would wake an idle process a hundred times a second. */
const EVENT_LOOP_SAMPLE_MS = 100;

export async function serveMetrics(host: string, port: number): Promise<Sink> {
  const register = new Registry();
  const server = createServer(async ({ url }, response) => {
    if (url !== "/metrics") response.writeHead(404).end("Metrics are at /metrics.\n");
    else response.setHeader("content-type", register.contentType).end(await register.metrics());
  });
  await once(server.listen(port, host), "listening");
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: EVENT_LOOP_SAMPLE_MS });

  const metricsOf = (kind: Operation["kind"], what: string) => ({
    durations: new Histogram({
      name: `robot_control_${kind}_duration_seconds`,
      help: `How long ${what} took.`,
      labelNames: ["name", "outcome"],
      buckets: BUCKETS_S,
      registers: [register],
    }),
    inProgress: new Gauge({
      name: `robot_control_${kind}_in_progress`,
      help: `The ${what} that have not ended.`,
      labelNames: ["name"],
      registers: [register],
    }),
  });
  const byKind = {
    tool: metricsOf("tool", "tool calls"),
    grpc_server: metricsOf("grpc_server", "gRPC calls to this process"),
    grpc_client: metricsOf("grpc_client", "gRPC calls by this process"),
  };
  return {
    observe({ kind, name }) {
      const { durations, inProgress } = byKind[kind];
      const stopTimer = durations.startTimer({ name });
      inProgress.inc({ name });
      return {
        end(outcome) {
          stopTimer({ outcome });
          inProgress.dec({ name });
        },
      };
    },
    async close() {
      server.close().closeAllConnections();
    },
  };
}
