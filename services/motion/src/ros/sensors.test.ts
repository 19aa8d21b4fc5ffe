import { FailureCode, SensorState } from "@robot-control/contracts/common";
import { IDENTITY } from "@robot-control/geometry";
import { header, toTransformStamped } from "@robot-control/ros";
import { describe, expect, it } from "vitest";
import { CALL, newRig, startRig } from "../testing/rig.ts";
import { turn } from "../testing/simulated-move.ts";

const QUICK = { sensor_wait_s: 0.6 };
const QOS = { reliable: true, depth: 1 };

describe("the lidar", () => {
  it("is not needed on a robot that has none, whose moves say that they are unguarded", async () => {
    const { move, client } = await startRig({}, { lidar: false });
    const outcome = await move(turn(3));
    expect([outcome.failure, outcome.unguarded]).toEqual([undefined, true]);
    expect((await client.getStatus({}, CALL)).sensors[1].state).toBe(SensorState.ABSENT);
  });

  it("is waited for when it is found after the base", async () => {
    const rig = newRig({ sensor_wait_s: 20 });
    const first = rig.startBase({ lidar: false });
    const { move, client } = await rig.startService();
    const outcome = move(turn(3));
    await expect.poll(async () => (await client.getActivity({}, CALL)).moving).toBe(true);
    rig.startBase();
    first.close();
    expect((await outcome).unguarded).toBe(false);
  });

  it("is missed when it died while the robot stood idle, also after a restart, until the setting says none", async () => {
    const rig = newRig(QUICK);
    rig.startBase({ lidar: false, isReal: true });
    const lidar = rig.graph.node("lidar").advertise("sensor_msgs/msg/LaserScan", "/scan", QOS);
    const first = await rig.startService();
    lidar.close();
    await expect.poll(async () => (await first.move(turn(3))).failure?.code).toBe(FailureCode.STALE_SCAN);
    await first.close();

    const second = await rig.startService();
    await expect.poll(async () => (await second.move(turn(3))).failure?.reason).toContain("set motion.lidar to none");
    expect((await second.client.getStatus({}, CALL)).sensors[1].state).toBe(SensorState.SILENT);
    expect(rig.sent).toEqual([]);
    Object.assign(rig.settings.motion, { lidar: "none", sensor_wait_s: 10 });
    expect((await second.move(turn(3))).unguarded).toBe(true);
  });

  it("of a simulator is not expected of the real robot", async () => {
    const rig = newRig();
    const simulated = rig.startBase();
    await (await rig.startService()).close();
    simulated.close();
    rig.startBase({ lidar: false, isReal: true });
    const { client } = await rig.startService();
    expect((await client.getStatus({}, CALL)).sensors[1].state).toBe(SensorState.ABSENT);
  });

  it("refuses every move when it is required and was never there", async () => {
    const { move, sent } = await startRig({ ...QUICK, lidar: "required" }, { lidar: false });
    await expect.poll(async () => (await move(turn(3))).failure?.code).toBe(FailureCode.STALE_SCAN);
    expect(sent).toEqual([]);
  });

  it("refuses a move when its place on the robot is unknown, and finds that among the moving transforms too", async () => {
    const rig = newRig(QUICK);
    rig.startBase({ settings: { ...rig.settings, ros: { ...rig.settings.ros, tf_static_topic: "/unheard" } } });
    const { move } = await rig.startService();
    await expect
      .poll(async () => (await move(turn(3))).failure)
      .toMatchObject({
        code: FailureCode.NO_TRANSFORM,
        reason: expect.stringContaining("laser_frame"),
      });

    const relay = rig.graph.node("relay");
    const tf = relay.advertise("tf2_msgs/msg/TFMessage", "/tf", QOS);
    relay.subscribe("tf2_msgs/msg/TFMessage", "/unheard", { ...QOS, latched: true }, (mount) => {
      relay.subscribe("nav_msgs/msg/Odometry", "/odom", QOS, () => tf.publish(mount));
    });
    await expect.poll(async () => (await move(turn(3))).failure).toBeUndefined();
  });
});

it("refuses a move with no base, and then with no odometry, and names the topic", async () => {
  const rig = newRig({ sensor_wait_s: 0.1 });
  const { move } = await rig.startService();
  expect((await move(turn(3))).failure).toMatchObject({
    code: FailureCode.UNAVAILABLE,
    reason: expect.stringContaining("/cmd_vel"),
  });
  const heard = [];
  rig.graph.node("base").subscribe("geometry_msgs/msg/Twist", "/cmd_vel", QOS, (twist) => heard.push(twist));
  expect((await move(turn(3))).failure).toMatchObject({
    code: FailureCode.STALE_ODOMETRY,
    reason: expect.stringContaining("/odom"),
  });
  expect(heard).toEqual([]);
});

it.each([
  ["in a frame with no transform", "old_laser"],
  ["that showed nothing", "second_laser"],
])("drives again once a lidar %s has left the graph", async (_, frame) => {
  const { graph, move } = await startRig({ ...QUICK, scan_timeout_s: 2 });
  await expect.poll(async () => (await move(turn(3))).failure).toBeUndefined();
  const node = graph.node("stray");
  const mount = toTransformStamped("base_link", "second_laser", IDENTITY, node.nowS());
  node.advertise("tf2_msgs/msg/TFMessage", "/tf_static", { ...QOS, latched: true }).publish({ transforms: [mount] });
  const scans = node.advertise("sensor_msgs/msg/LaserScan", "/scan", QOS);
  const ranges = new Float32Array(90).fill(Infinity);
  const scan = { angle_min: 0, angle_max: 1, angle_increment: 0.01, range_min: 0.1, range_max: 8, ranges };
  const timer = setInterval(() => scans.publish({ header: header(frame, node.nowS()), ...scan }), 50);
  await expect.poll(async () => (await move(turn(3))).failure).toBeDefined();
  clearInterval(timer);
  node.close();
  await expect.poll(async () => (await move(turn(3))).failure, { timeout: 20_000 }).toBeUndefined();
});
