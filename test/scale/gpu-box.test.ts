import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { VisionService } from "@robot-control/contracts/vision";
import { connect, Status } from "@robot-control/rpc";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeNeeding } from "../support/needs.ts";
import { type Agent, BLOCK, connectAgent, isFallback, isSuccess } from "./agent.ts";
import { farMachine, makeKeys } from "./far-machine.ts";
import { type Environment, Fleet, type Member, until, WITHOUT_ROS } from "./fleet.ts";

const describeIsolated = describeNeeding(
  Boolean(process.env.ROBOT_TEST_ISOLATED),
  "This needs network namespaces. Run npm test on Linux where `unshare --net` works.",
);

describeIsolated("vision on another machine", () => {
  let fleet: Fleet;
  let far: Awaited<ReturnType<typeof farMachine>>;
  let keys: Awaited<ReturnType<typeof makeKeys>>;
  let box: Member;
  let agent: Agent;
  const startBox = () =>
    fleet.start("serve vision", { ...keys.server, ROBOT_CONTROL_GRPC_VISION_LISTEN: "0.0.0.0:8052" }, far.prefix);
  const untilRemote = () =>
    until("the box answers", async () => {
      const result = await agent.call("GetBbox", BLOCK);
      return isSuccess(result) && !isFallback(result);
    });

  beforeAll(async () => {
    fleet = new Fleet(WITHOUT_ROS);
    [far, keys] = await Promise.all([farMachine(fleet), makeKeys(fleet)]);
    const replicas = { ...keys.caller, ROBOT_CONTROL_GRPC_VISION_REPLICAS: `${far.ip}:8052` };
    const started = await Promise.all([startBox(), fleet.start("up --sim --port 0", replicas)]);
    box = started[0];
    agent = await connectAgent(started[1].address);
  });
  afterAll(() => fleet.close());

  test("the box answers over TLS, and logs the robot's request id", async () => {
    await untilRemote();
    expect(box.logLines).toContainEqual(expect.objectContaining({ msg: "Locate", request_id: expect.any(String) }));
    expect((await agent.call("GetStatus")).services["remote-vision"]).toEqual({ state: "ok" });
  });

  test("a call that is in flight when the link is cut falls back, Stop works, and the box comes back", async () => {
    await untilRemote();
    far.cut();
    const inFlight = agent.call("GetBbox", BLOCK);
    expect(await agent.call("Stop")).toMatchObject({ execution_result: "success" });
    for (const result of [await inFlight, await agent.call("GetBbox", BLOCK)]) {
      expect([isSuccess(result), isFallback(result)]).toEqual([true, true]);
    }
    expect((await agent.call("GetStatus")).services["remote-vision"].state).toBe("down");
    far.restore();
    await untilRemote();
  });

  test("a box that is killed is done without, and is used again once it is back", async () => {
    await box.stop("SIGKILL");
    expect(isFallback(await agent.call("GetBbox", BLOCK))).toBe(true);
    box = await startBox();
    await untilRemote();
  });

  test("the box serves nobody who lacks its token, its certificate or TLS", async () => {
    const { ROBOT_CONTROL_GRPC_TOKEN: token, ROBOT_CONTROL_GRPC_TLS_CERT: tls_cert } = keys.caller;
    const otherCert = (await makeKeys(fleet, "other")).caller.ROBOT_CONTROL_GRPC_TLS_CERT;
    const outcome = async (security: object) => {
      const client = connect(VisionService, `${far.ip}:8052`, { tls_name: "robot-control", ...security });
      const ask = () => client.getStatus({}, { timeoutMs: 20_000 }).catch((error) => error);
      return until("it answers", () => ask().then((got) => !/does not answer/.test(got.message) && got)).finally(
        client.close,
      );
    };
    expect(await outcome({ token, tls_cert })).toMatchObject({ mode: "Local" });
    expect(await outcome({ token: "wrong", tls_cert })).toMatchObject({ code: Status.UNAUTHENTICATED });
    expect((await outcome({ token, tls_cert: otherCert })).message).toMatch(/certificate/);
    expect(await outcome({ token, plaintext: true })).toMatchObject({ code: Status.UNAVAILABLE });
  });

  test("a robot with the wrong certificate, or without TLS, is told the cause and the cure", async () => {
    const { ROBOT_CONTROL_GRPC_TLS_CERT } = (await makeKeys(fleet, "stranger")).caller;
    const mistakes: [Environment, RegExp][] = [
      [{ ROBOT_CONTROL_GRPC_TLS_CERT }, /Copy the box's cert.pem/],
      [{ ROBOT_CONTROL_GRPC_TLS_NAME: "box" }, /check grpc.tls_name/],
      [{ ROBOT_CONTROL_GRPC_PLAINTEXT: "true" }, /only one side speaks TLS/],
      [{ ROBOT_CONTROL_GRPC_VISION_REPLICAS: `${far.ip}:8053` }, /Nothing listens there/],
    ];
    for (const [mistake, cure] of mistakes) {
      const env = { ...keys.caller, ROBOT_CONTROL_GRPC_VISION_REPLICAS: `${far.ip}:8052`, ...mistake };
      const facade = await fleet.start("serve mcp --port 0", env);
      const caller = await connectAgent(facade.address);
      const details: string[] = [];
      while (details.length < 12) details.push((await caller.call("GetStatus")).services["remote-vision"].detail);
      // A call that meets a new attempt to connect has no cause to give yet.
      expect(details.filter((detail) => cure.test(detail)).length, details.join("\n")).toBeGreaterThan(8);
      await facade.stop();
    }
  });

  test("unsafe or mismatched settings stop the start, with the cure", async () => {
    const refusal = async (args: string, env: Environment) => {
      const member = fleet.command(args, { ROBOT_CONTROL_GRPC_VISION_LISTEN: "0.0.0.0:0", ...env });
      expect(await member.ended).toBe(2);
      return member.stderr;
    };
    const otherKey = { ROBOT_CONTROL_GRPC_TLS_KEY: (await makeKeys(fleet, "third")).server.ROBOT_CONTROL_GRPC_TLS_KEY };
    expect(await refusal("serve vision", keys.caller)).toMatch(/needs grpc.tls_cert and grpc.tls_key.*keys/);
    expect(await refusal("serve vision", { ...keys.server, ...otherKey })).toMatch(/is not the key of/);
    expect(await refusal("serve mcp --port 0", { ROBOT_CONTROL_GRPC_VISION_REPLICAS: `${far.ip}:8052` })).toMatch(
      /needs grpc.tls_cert. Copy cert.pem/,
    );
  });

  test("keys keeps its secrets private, and never replaces them", async () => {
    const path = (name: string) => join(fleet.folder, "keys", name);
    const before = readFileSync(path("key.pem"));
    expect(await fleet.command("keys").ended).toBe(2);
    expect(readFileSync(path("key.pem"))).toEqual(before);
    for (const name of ["key.pem", "token.env"]) expect(statSync(path(name)).mode & 0o077).toBe(0);
  });
});
