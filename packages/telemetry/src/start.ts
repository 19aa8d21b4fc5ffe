import { observers, type Sink } from "./request.ts";

export interface TelemetrySettings {
  readonly otlp_endpoint?: string | undefined;
  readonly metrics_host: string;
  readonly metrics_port?: number | undefined;
}

/** Loads only the libraries that the settings ask for. A fault in either is no reason to keep a robot from starting. */
export async function startTelemetry(
  { otlp_endpoint, metrics_host, metrics_port }: TelemetrySettings,
  /** One setting gives every process on a machine its own port. With no offset it serves no metrics. */
  { name, metricsOffset }: { name: string; metricsOffset?: number | undefined },
  log: { warn(message: string): void },
): Promise<{ close(): Promise<void> }> {
  const sinks: Sink[] = [];
  if (otlp_endpoint) sinks.push((await import("./traces.ts")).startTraces(otlp_endpoint, name, log));
  if (metrics_port && metricsOffset !== undefined) {
    const port = metrics_port + metricsOffset;
    try {
      sinks.push(await (await import("./metrics.ts")).serveMetrics(metrics_host, port));
    } catch (error) {
      log.warn(`There are no metrics on port ${port}. Change telemetry.metrics_port. ${(error as Error).message}`);
    }
  }
  for (const { observe } of sinks) observers.add(observe);
  return {
    async close() {
      for (const { observe } of sinks) observers.delete(observe);
      await Promise.all(sinks.map((sink) => sink.close()));
    },
  };
}
