import { afterAll, beforeAll, expect, test } from "vitest";
import { runCli, spawnCli } from "../support/cli.ts";
import { type SimSuite, startSimSuite } from "../support/sim-suite.ts";

let robot: SimSuite;
beforeAll(async () => {
  robot = await startSimSuite({}, { sim: true, camera: false });
});
afterAll(() => robot.close());

const message = (params: string): string => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;

async function post(body: string) {
  const headers = { "content-type": "application/json", accept: "application/json" };
  return (await fetch(robot.url, { method: "POST", headers, body })).json();
}

async function expectToEndATurn(stop: () => unknown): Promise<void> {
  const turn = robot.call("Rotate", { angle: 700 });
  await expect.poll(() => robot.sim.model.velocity.yaw).toBeGreaterThan(0);
  await stop();
  expect(await turn).toMatchObject({ code: "cancelled" });
  await expect.poll(() => robot.sim.model.velocity.yaw).toBe(0);
}

test.each([
  '"arguments":null',
  '"arguments":"now"',
  '"arguments":[1]',
  '"arguments":false',
  '"arguments":{"__proto__":{},"constructor":{"prototype":{}}}',
  '"_meta":null',
  '"task":{"ttl":1}',
])("Stop with %s stops", (rest) =>
  expectToEndATurn(async () => {
    const reply = await post(message(`{"name":"Stop",${rest}}`));
    expect(reply).toMatchObject({ result: { structuredContent: { was_moving: true } } });
  }),
);

const NULL_STOP = message('{"name":"Stop","arguments":null}');

test("so does one in a batch", () => expectToEndATurn(() => post(`[${NULL_STOP}]`)));

test("so does one through `stdio`", () =>
  expectToEndATurn(() => spawnCli(["stdio", "--url", robot.url]).child.stdin.write(`${NULL_STOP}\n`)));

test("so does `call-tool Stop` with stray words", () =>
  expectToEndATurn(() => runCli(["call-tool", "Stop", "now", "--fast", "--url", robot.url])));

test("other tools take null as no arguments", async () => {
  const resultOf = async (name: string) => (await post(message(`{"name":"${name}","arguments":null}`))).result;
  expect(await resultOf("GetStatus")).toMatchObject({ structuredContent: { execution_result: "success" } });
  expect(await resultOf("Rotate")).toMatchObject({ structuredContent: { reason: "The argument angle is missing." } });
});

test.each(["null", "None", " undefined "])("two equal moves with the request_id %j both move", async (id) => {
  for (const _ of [1, 2]) {
    const before = robot.sim.truePose().yaw;
    expect(await robot.call("Rotate", { angle: 5, request_id: id })).not.toHaveProperty("repeated");
    expect(Math.sin(robot.sim.truePose().yaw - before)).toBeGreaterThan(0.03);
  }
});
