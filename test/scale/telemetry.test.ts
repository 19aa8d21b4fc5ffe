import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../support/free-port.ts";
import { BLOCK, connectAgent, isSuccess } from "./agent.ts";
import { Fleet, until, WITHOUT_ROS } from "./fleet.ts";

const TRACE = "0af7651916cd43dd8448eb211c80319c";
const CALLER_SPAN = "b7ad6b7169203331";

type Span = { name: string; traceId: string; spanId: string; parentSpanId: string };

async function startCollector() {
  const spans: Span[] = [];
  const server = createServer(async (request, response) => {
    const { resourceSpans } = (await json(request)) as { resourceSpans: { scopeSpans: { spans: Span[] }[] }[] };
    if (request.url === "/v1/traces") spans.push(...resourceSpans.flatMap((r) => r.scopeSpans.flatMap((s) => s.spans)));
    response.end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { spans, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test("one call has one request id and one trace across processes, and is counted", async () => {
  const collector = await startCollector();
  const fleet = new Fleet({ ...WITHOUT_ROS, ROBOT_CONTROL_TELEMETRY_OTLP_ENDPOINT: collector.url });
  onTestFinished(() => fleet.close());
  const vision = await fleet.start("serve vision", { ROBOT_CONTROL_GRPC_VISION_LISTEN: "127.0.0.1:0" });
  const port = await freePort();
  const up = await fleet.start("up --sim --port 0", {
    ROBOT_CONTROL_GRPC_VISION_REPLICAS: vision.address,
    ROBOT_CONTROL_GRPC_VISION_FALLBACK: "false",
    ROBOT_CONTROL_TELEMETRY_METRICS_PORT: String(port),
  });
  const stranger = await connectAgent(up.address);
  await until("the replica answers", async () => isSuccess(await stranger.call("GetBbox", BLOCK)));
  await stranger.call("Move", { direction: "forward", distance: 50 });
  const agent = await connectAgent(up.address, {
    "x-request-id": "job-7",
    traceparent: `00-${TRACE}-${CALLER_SPAN}-01`,
  });
  await agent.call("GetBbox", BLOCK);

  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  expect(metrics).toContain('robot_control_tool_duration_seconds_count{name="GetBbox",outcome="ok"} 2');
  expect(metrics).toContain('robot_control_tool_duration_seconds_count{name="Move",outcome="out_of_range"} 1');
  expect(metrics).toContain('robot_control_tool_in_progress{name="GetBbox"} 0');
  expect(metrics).toContain("process_resident_memory_bytes");
  const ofPerception = await (await fetch(`http://127.0.0.1:${port + 1}/metrics`)).text();
  expect(ofPerception).toMatch(/grpc_server_duration_seconds_count.*CameraService\/Capture/);

  await Promise.all([up.stop(), vision.stop()]);
  const lines = [...up.logLines, ...vision.logLines].filter((line) => line.request_id === "job-7");
  expect(lines.map(({ service }) => service).sort()).toEqual(["camera", "mcp", "pose-resolver", "vision", "world"]);
  expect(new Set(lines.map(({ trace_id }) => trace_id))).toEqual(new Set([TRACE]));

  const spans = collector.spans.filter(({ traceId }) => traceId === TRACE);
  const childrenOf = (id: string) => spans.filter(({ parentSpanId }) => parentSpanId === id);
  const [tool] = childrenOf(CALLER_SPAN);
  expect(tool!.name).toBe("GetBbox");
  const served = childrenOf(tool!.spanId).flatMap(({ spanId }) => childrenOf(spanId));
  const methods = served.map(({ name }) => name.split("/")[1]).sort();
  expect(methods).toEqual(["Capture", "GetActivity", "Keep", "Locate", "ResolveObjects"]);
});

test("a taken metrics port and a collector that is gone cost a warning each, and nothing else", async () => {
  const [taken, gone] = [new URL((await startCollector()).url).port, await freePort()];
  const fleet = new Fleet({
    ...WITHOUT_ROS,
    ROBOT_CONTROL_TELEMETRY_METRICS_PORT: taken,
    ROBOT_CONTROL_TELEMETRY_OTLP_ENDPOINT: `http://127.0.0.1:${gone}`,
  });
  onTestFinished(() => fleet.close());
  const up = await fleet.start("up --sim --no-camera --port 0");
  expect(isSuccess(await (await connectAgent(up.address)).call("Stop"))).toBe(true);
  await up.stop();
  expect(await up.ended).toBe(0);
  expect(up.stderr).toMatch(/Change telemetry.metrics_port.*Check telemetry.otlp_endpoint/s);
});
