import { existsSync } from "node:fs";
import { CameraService } from "@robot-control/contracts/camera";
import { connect } from "@robot-control/rpc";
import { callTool } from "@robot-control/tools/client";
import { expect, onTestFinished, test } from "vitest";
import { TABLE_TOP_M } from "../camera/rig.ts";
import { PATIENT } from "../motion/stack.ts";
import { startTestRobot } from "../motion/test-robot.ts";
import { startCli } from "../support/cli.ts";
import { freePort } from "../support/free-port.ts";
import { describeOnRos } from "../support/needs.ts";
import { nextDomainId } from "../support/ros-domain.ts";

/** Each service as a process of its own. It gives a function that calls a tool. */
async function serveEach(domainId: number, ...more: string[]) {
  const env: NodeJS.ProcessEnv = { ...PATIENT, ROS_DOMAIN_ID: String(domainId), ROBOT_CONTROL_MCP_PORT: "0" };
  for (const service of ["CAMERA", "VISION", "POSE", "MOTION"]) {
    const address = `127.0.0.1:${await freePort()}`;
    env[`ROBOT_CONTROL_GRPC_${service}_LISTEN`] = env[`ROBOT_CONTROL_GRPC_${service}_ADDRESS`] = address;
  }
  const names = ["mcp", "camera", "vision", "pose-resolver", "motion", "watchdog", ...more];
  const [facade] = await Promise.all(names.map((name) => startCli(["serve", name], env)));
  const url = new URL(facade!.address);
  await expect.poll(async () => (await fetch(new URL("/readyz", url))).status).toBe(200);
  // The camera finds the base's driver and its own at different times, and a frame from in between has no odometry.
  const camera = connect(CameraService, env.ROBOT_CONTROL_GRPC_CAMERA_ADDRESS!);
  onTestFinished(() => camera.close());
  await expect.poll(async () => (await camera.capture({}, { timeoutMs: 30_000 })).frame?.odomFromBase).toBeDefined();
  // biome-ignore lint/suspicious/noExplicitAny: the test looks at whatever a result holds
  return async (name: string, args = {}): Promise<any> => {
    const result = (await callTool({ url }, { name, arguments: args })).structuredContent;
    expect(result, String(result?.reason)).toMatchObject({ execution_result: "success" });
    return result;
  };
}

describeOnRos("the demo's scenario, with each service in its own process", () => {
  test("against the rclpy robot", { timeout: 150_000 }, async () => {
    const domainId = nextDomainId();
    const robot = startTestRobot(domainId);
    onTestFinished(robot.close);
    const [call] = await Promise.all([serveEach(domainId), robot.order({ camera: { rate_hz: 5 } })]);

    const seen = await call("SeeWhat");
    expect([seen.width, seen.height, existsSync(seen.image)]).toEqual([640, 480, true]);
    const { position } = await call("GetBbox", { query: "yellow block on the table" });
    expect(Math.hypot(position.x - 0.91, position.y - 0.08, position.z - 0.15)).toBeLessThan(0.01);
    const query = "place to the right of the yellow block on the table";
    const far = await call("GetPlacePoint", { query });
    expect(
      Math.hypot(far.target_point.x - 0.91, far.target_point.y + 0.005, far.target_point.z - TABLE_TOP_M),
    ).toBeLessThan(0.01);
    expect(far).toMatchObject({ reachable: false, suggested_moves: [{ direction: "forward" }] });

    await call("Move", { direction: "forward", distance: 0.5 });
    const near = await call("GetPlacePoint", { query });
    expect(near).toMatchObject({ reachable: true, target_point: { x: expect.closeTo(0.41, 1.5) } });
    await call("Move", { direction: "turn_left", angle: 90 });
    const { x, y, yaw } = await robot.order();
    expect(Math.hypot(x - 0.5, y)).toBeLessThan(0.02);
    expect(Math.abs((yaw * 180) / Math.PI - 90)).toBeLessThan(2);
  });

  test("against `serve sim`", { timeout: 150_000 }, async () => {
    const call = await serveEach(nextDomainId(), "sim");
    const { object_id } = await call("GetBbox", { query: "yellow block on the table" });
    await call("Move", { direction: "turn_left", angle: 90 });
    // The block is out of sight now, and odometry carries its picture over.
    const { target_point } = await call("GetPlacePoint", { query: "right of it", anchor_id: object_id });
    expect(target_point).toMatchObject({ y: expect.closeTo(-0.93, 1.3), z: expect.closeTo(0.14, 2) });
  });
});
