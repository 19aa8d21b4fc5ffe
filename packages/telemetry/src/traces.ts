import {
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { setGlobalErrorHandler, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { Sink } from "./request.ts";

/** Also the longest that a collector which is gone can hold up a shutdown. */
const EXPORT_TIMEOUT_MS = 2000;

export function startTraces(endpoint: string, processName: string, log: { warn(message: string): void }): Sink {
  const url = `${endpoint.replace(/(\/v1\/traces)?\/*$/, "")}/v1/traces`;
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.namespace": "robot-control", "service.name": processName }),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url, timeoutMillis: EXPORT_TIMEOUT_MS }))],
  });
  const warn = (error: unknown): void => log.warn(`Traces were lost. Check telemetry.otlp_endpoint. ${error}`);
  setGlobalErrorHandler(warn);
  const tracer = provider.getTracer("robot-control");
  const propagator = new W3CTraceContextPropagator();
  return {
    observe({ kind, name }, { id, traceparent }) {
      const options = {
        kind: kind === "grpc_client" ? SpanKind.CLIENT : SpanKind.SERVER,
        attributes: { request_id: id, "rpc.system": kind === "tool" ? "mcp" : "grpc" },
      };
      const parent = propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);
      const span = tracer.startSpan(name, options, parent);
      const headers: { traceparent?: string } = {};
      propagator.inject(trace.setSpan(parent, span), headers, defaultTextMapSetter);
      return {
        traceparent: headers.traceparent,
        end(outcome) {
          if (outcome !== "ok") span.setStatus({ code: SpanStatusCode.ERROR, message: outcome });
          span.setAttribute("outcome", outcome).end();
        },
      };
    },
    close: () => provider.shutdown().catch(warn),
  };
}
