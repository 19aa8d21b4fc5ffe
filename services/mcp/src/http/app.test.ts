import { networkInterfaces } from "node:os";
import { settingsWith, silentLogger } from "@robot-control/config";
import { describe, expect, test } from "vitest";
import { startMcp } from "../main.ts";
import { post, toolCall } from "../testing/http.ts";
import { scriptedRobot } from "../testing/scripted-robot.ts";
import { Access } from "./access.ts";

const token = "correct-horse-battery";
const move = toolCall("Move", { direction: "forward", distance: 1 });

describe("the token", () => {
  test.each([{}, { authorization: "Bearer wrong" }, { authorization: token }, { authorization: "Bearer " }])(
    "without it no route moves or looks: %j",
    async (headers) => {
      const robot = await scriptedRobot({ mcp: { token } });
      for (const path of ["/mcp", "/mcp/", "/estop", "/estop/release", "/anything"]) {
        for (const body of [move, toolCall("SeeWhat")]) {
          expect((await post(new URL(path, robot.facade.url), body, headers)).status).toBe(401);
        }
      }
      expect([robot.motion.move, robot.motion.setEstop, robot.camera.capture].flatMap((spy) => spy.mock.calls)).toEqual(
        [],
      );
      expect((await fetch(new URL("/frame", robot.facade.url), { headers })).status).toBe(401);
      expect((await fetch(new URL("/readyz", robot.facade.url))).status).toBe(200);
    },
  );

  test("can be waived for loopback alone, and not for a proxy on it", () => {
    const access = new Access(settingsWith({ mcp: { token, loopback_without_token: true } }).mcp);
    for (const address of ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
      expect(access.checkToken({}, address)).toBeUndefined();
    expect(access.checkToken({}, "192.0.2.7")?.status).toBe(401);
    expect(access.checkToken({ "x-forwarded-for": "192.0.2.7" }, "127.0.0.1")?.status).toBe(401);
    expect(access.checkToken({ authorization: "Bearer wrong" }, "127.0.0.1")?.status).toBe(401);
  });

  test("is needed for any address but loopback", async () => {
    const settings = settingsWith({ mcp: { host: "0.0.0.0", port: 0 } });
    await expect(startMcp({ settings, log: silentLogger })).rejects.toThrow(/needs a token.*ROBOT_CONTROL_TOKEN/);
  });
});

test("other sites' names and pages are refused, unless the settings allow them", async () => {
  const robot = await scriptedRobot({
    mcp: { allowed_hosts: ["Robot.lan"], allowed_origins: ["https://app.example/"] },
  });
  const statusWith = async (headers: Record<string, string>) => (await post(robot.facade.url, move, headers)).status;
  for (const headers of [
    { host: "evil.example" },
    { host: "evil.example", origin: "http://evil.example" },
    { origin: "http://evil.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ]) {
    expect(await statusWith(headers as Record<string, string>)).toBe(403);
  }
  expect(robot.motion.move).not.toHaveBeenCalled();
  expect(await statusWith({ host: "robot.lan:8000", origin: "http://robot.lan:8000" })).toBe(200);
  expect((await post(robot.facade.url, move, { origin: "https://app.example" })).headers).toMatchObject({
    "access-control-allow-origin": "https://app.example",
  });
});

test("localhost works over IPv4 and IPv6", async ({ skip }) => {
  const hasIpv6 = Object.values(networkInterfaces()).some((all) => all?.some(({ address }) => address === "::1"));
  skip(!hasIpv6, "this machine has no IPv6");
  const { port } = new URL((await scriptedRobot()).facade.url);
  for (const host of ["127.0.0.1", "[::1]", "localhost"]) {
    expect((await post(`http://${host}:${port}/mcp`, toolCall("Stop"))).status).toBe(200);
  }
});

test("a taken port is named", async () => {
  const port = Number(new URL((await scriptedRobot()).facade.url).port);
  await expect(startMcp({ settings: settingsWith({ mcp: { port } }), log: silentLogger })).rejects.toThrow(
    `port ${port}: the port is taken`,
  );
});

test("a request that is too large, or not JSON, is refused with the cause", async () => {
  const { url } = (await scriptedRobot()).facade;
  expect(await post(url, toolCall("GetBbox", { query: "x".repeat(70_000) }))).toMatchObject({
    status: 413,
    body: expect.stringContaining("at most 64 KB"),
  });
  expect(await post(url, "{")).toMatchObject({ status: 400, body: expect.stringContaining("not JSON") });
  expect((await post(url, `${"[".repeat(30_000)}${"]".repeat(30_000)}`)).status).toBe(400);
  expect((await post(url, "null")).status).toBe(400);
});

test("/readyz gives the cause until every expected service answers", async () => {
  const robot = await scriptedRobot();
  const readiness = async () => {
    const response = await fetch(new URL("/readyz", robot.facade.url));
    return [response.status, await response.text()];
  };
  await robot.servers.vision.close();
  expect(await readiness()).toEqual([503, expect.stringContaining("The vision service")]);
  robot.facade.peers.vision.turnOff("Not wanted.");
  expect(await readiness()).toEqual([200, '{"ready":true}']);
});

test("the e-stop has routes, and no tool", async () => {
  const robot = await scriptedRobot();
  const press = async (path: string) => (await fetch(new URL(path, robot.facade.url), { method: "POST" })).json();
  expect([await press("/estop"), await press("/estop/release")]).toEqual([{ estop: true }, { estop: false }]);
  for (const type of ["application/json", "application/x-www-form-urlencoded"]) {
    expect((await post(new URL("/estop", robot.facade.url), "", { "content-type": type })).status).toBe(200);
  }
  expect((await robot.client.listTools()).tools.map(({ name }) => name).join()).not.toMatch(/estop/i);
});
