import { setTimeout as sleep } from "node:timers/promises";
import { fromPlanar } from "@robot-control/geometry";
import {
  connectRos,
  Feed,
  header,
  type Image,
  MemoryGraph,
  type OccupancyGrid,
  type Ros,
  TfListener,
  toPose,
  toTransformStamped,
} from "@robot-control/ros";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { describeOnRos } from "../support/needs.ts";
import { nextDomainId } from "../support/ros-domain.ts";

const STRING = "std_msgs/msg/String";
const reliable = { reliable: true, depth: 10 };
const bestEffort = { reliable: false, depth: 10 };

/** What the services rely on, whichever implementation they run on. */
function contract(makeNodes: () => Promise<Ros[]>) {
  let [talker, listener] = [] as unknown as [Ros, Ros];
  beforeAll(async () => {
    [talker, listener] = (await makeNodes()) as [Ros, Ros];
  });
  afterAll(async () => {
    await talker.close();
    await listener.close();
  });

  function chatter(topic: string, qos: typeof reliable, data = "hello") {
    const publisher = talker.advertise(STRING, topic, qos);
    const timer = setInterval(() => publisher.publish({ data }), 20);
    const stop = () => {
      clearInterval(timer);
      publisher.close();
    };
    onTestFinished(stop);
    return stop;
  }
  function listen(topic: string, qos: typeof reliable & { latched?: boolean }) {
    const heard: string[] = [];
    return { heard, ...listener.subscribe(STRING, topic, qos, ({ data }) => heard.push(data)) };
  }

  test("a service answers its client, and one that has gone gives undefined", async () => {
    const client = listener.serviceClient("std_srvs/srv/Trigger", "/ask");
    expect(client.isReady()).toBe(false);
    const service = talker.serve("std_srvs/srv/Trigger", "/ask", async () => ({ success: true, message: "yes" }));
    await expect.poll(() => client.call({}, 1000 / 3)).toEqual({ success: true, message: "yes" });
    service.close();
    expect(await client.call({}, 50)).toBeUndefined();
    client.close();
  });

  test("an image arrives with its fields, and its bytes as a typed array", async () => {
    const data = Uint8Array.from({ length: 640 * 480 * 3 }, (_, index) => index % 251);
    const sent = {
      header: header("eye", 12.5),
      width: 640,
      height: 480,
      encoding: "rgb8",
      is_bigendian: 0,
      step: 1920,
    };
    let got: Image | undefined;
    listener.subscribe("sensor_msgs/msg/Image", "/image", { ...reliable, latched: true }, (image) => (got = image));
    talker.advertise("sensor_msgs/msg/Image", "/image", { ...reliable, latched: true }).publish({ ...sent, data });
    await expect.poll(() => got?.width).toBe(640);
    expect({ ...got, data: undefined }).toEqual(sent);
    expect(Buffer.compare(got!.data, data)).toBe(0);
  });

  test("a latched map of millions of cells arrives whole, as a typed array", async () => {
    const data = new Int8Array(2000 * 1500).map((_, index) => (index % 102) - 1);
    const origin = toPose(fromPlanar({ x: -3, y: 2, yaw: 0.5 }));
    const info = { map_load_time: { sec: 3, nanosec: 4 }, resolution: 0.0625, width: 2000, height: 1500, origin };
    const qos = { reliable: true, latched: true, depth: 1 };
    talker.advertise("nav_msgs/msg/OccupancyGrid", "/map", qos).publish({ header: header("map", 1), info, data });
    let got: OccupancyGrid | undefined;
    listener.subscribe("nav_msgs/msg/OccupancyGrid", "/map", qos, (map) => (got = map));
    await expect.poll(() => got?.info).toEqual(info);
    expect(got!.data).toBeInstanceOf(Int8Array);
    expect(got!.data.length === data.length && got!.data.every((cell, at) => cell === data[at])).toBe(true);
  });

  test("a reliable subscription hears nothing from a best-effort publisher", async () => {
    chatter("/lossy", bestEffort);
    const [strict, lax] = [listen("/lossy", reliable), listen("/lossy", bestEffort)];
    await expect.poll(() => lax.heard.length).toBeGreaterThan(10);
    expect(strict.heard).toEqual([]);
  });

  test("only a latched subscription gets what was sent before it", async () => {
    const publisher = talker.advertise(STRING, "/kept", { reliable: true, latched: true, depth: 2 });
    for (const data of ["a", "b", "c"]) publisher.publish({ data });
    const [plain, latched] = [listen("/kept", reliable), listen("/kept", { ...reliable, latched: true })];
    await expect.poll(() => latched.heard).toEqual(["b", "c"]);
    expect(plain.heard).toEqual([]);
  });

  test("the graph shows each endpoint's node, type and QoS, until it closes", async () => {
    const stop = chatter("/shown", bestEffort);
    const subscription = listen("/shown", bestEffort);
    const endpoint = { id: expect.any(String), type: STRING, reliable: false, latched: false };
    await expect.poll(() => listener.publishersOf("/shown")).toEqual([{ node: "talker", ...endpoint }]);
    await expect.poll(() => talker.subscribersOf("/shown")).toEqual([{ node: "listener", ...endpoint }]);
    expect(listener.topics()).toContain("/shown");
    subscription.close();
    const heardBefore = subscription.heard.length;
    await expect.poll(() => talker.subscribersOf("/shown")).toEqual([]);
    await sleep(100);
    expect(subscription.heard.length).toBe(heardBefore);
    stop();
    await expect.poll(() => listener.publishersOf("/shown")).toEqual([]);
  });

  test("a feed follows a publisher that starts late and comes back with another QoS, and lets go when idle", async () => {
    const feed = new Feed(listener, { topic: "/fed", types: [STRING], lingerMs: 50 });
    expect((await feed.status(50)).state).toBe("absent");
    const release = feed.hold();
    const stop = chatter("/fed", reliable, "first");
    await expect.poll(() => feed.latest?.message.data).toBe("first");
    stop();
    chatter("/fed", bestEffort, "second");
    await expect.poll(() => feed.latest?.message.data).toBe("second");
    release();
    await expect.poll(() => talker.subscribersOf("/fed")).toEqual([]);
  });

  test("a feed tells silent from absent", async () => {
    talker.advertise(STRING, "/quiet", reliable);
    const feed = new Feed(listener, { topic: "/quiet", types: [STRING], lingerMs: 0 });
    await expect.poll(() => feed.status(50)).toEqual({ state: "silent", ageS: undefined });
  });

  test("static transforms from several publishers all arrive", async () => {
    for (const [parent, child] of [
      ["base", "mast"],
      ["mast", "eye"],
    ] as const) {
      const transforms = [toTransformStamped(parent, child, fromPlanar({ x: 1, y: 0, yaw: 0 }), 0)];
      talker
        .advertise("tf2_msgs/msg/TFMessage", "/tf_static", { reliable: true, latched: true, depth: 1 })
        .publish({ transforms });
    }
    const tf = new TfListener(listener, { topic: "/tf", staticTopic: "/tf_static", lingerMs: 0 });
    await expect.poll(() => tf.tree.lookup("base", "eye", 5).transform?.translation).toEqual([2, 0, 0]);
  });
}

describe("the in-memory graph", () => {
  const graph = new MemoryGraph();
  contract(async () => [graph.node("talker"), graph.node("listener")]);
});

describeOnRos("rclnodejs on DDS", () => {
  const domainId = nextDomainId();
  contract(async () => [
    await connectRos({ nodeName: "talker", domainId }),
    await connectRos({ nodeName: "listener", domainId }),
  ]);
});
