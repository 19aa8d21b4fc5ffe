import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { startSimSuite } from "../support/sim-suite.ts";

test.each([
  ["GetTargetDist", "yellow block", "position"],
  ["GetPlacePoint", "between the yellow block and the green ball", "target_point"],
])("Hybrid's %s keeps time for a point when the hosted model hangs", async (tool, query, field) => {
  const silent = createServer(() => {});
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void silent.close().closeAllConnections());
  const base_url = `http://127.0.0.1:${(silent.address() as AddressInfo).port}/v1`;
  const robot = await startSimSuite({
    vision: { detector: "none", mode: "Hybrid", base_url, model: "qwen3-vl" },
    mcp: { call_timeout_s: 8 },
  });
  onTestFinished(robot.close);

  const result = await robot.call(tool, { query });
  expect(result.reason).toMatch(/answered locally.*raise mcp.call_timeout_s/);
  expect(result[field].x).toBeCloseTo(0.94, 1);
  // On a fast machine the point comes even with nothing kept for it, so the time itself is checked.
  const vision = robot.calls[0]!.steps.find(({ name }) => name === "vision")!;
  expect(vision.startMs + vision.durationMs).toBeLessThan(6500);
});
