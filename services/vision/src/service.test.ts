import { settingsWith } from "@robot-control/config";
import { type CompressedImage, MemoryGraph } from "@robot-control/ros";
import { Status } from "@robot-control/rpc";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { endpoint } from "./testing/endpoint.ts";
import { CALL, expectWithin, vision } from "./testing/harness.ts";
import { render } from "./testing/rendered.ts";

const { frame, boxOf } = await render();
const BOX = "[0, 0, 500, 500]";

/** An endpoint that holds its replies until told. */
async function held() {
  let release = (): void => {};
  const released = new Promise<string>((resolve) => {
    release = () => resolve(BOX);
  });
  return { ...(await endpoint(() => released)), release };
}

describe("the vision service", () => {
  it.each([
    [{ frame, query: "  " }, "query is empty"],
    [{ frame, query: "x".repeat(501) }, "over 500 characters"],
    [{ query: "cup" }, "has no picture"],
    [{ frame: { ...frame, jpeg: new Uint8Array(99) }, query: "cup" }, "not a JPEG"],
    [{ frame: { ...frame, jpeg: frame.jpeg.subarray(0, 2000) }, query: "cup" }, "cannot be decoded"],
    [{ frame: { ...frame, width: 320 }, query: "cup" }, "its JPEG is 640×480"],
    [{ frame: { ...frame, width: 9000 }, query: "cup" }, "limit is 4096"],
  ])("refuses bad request %#, and names the cause", async (request, cause) => {
    const call = (await vision()).client.locate(request, CALL);
    await expect(call).rejects.toMatchObject({
      code: Status.INVALID_ARGUMENT,
      message: expect.stringContaining(cause),
    });
  });

  it("gives each of twenty overlapping calls its own answer", async () => {
    const { locate } = await vision();
    const names = Array.from(
      { length: 20 },
      (_, at) => ["yellow block", "red block", "blue cylinder", "green ball"][at % 4]!,
    );
    const answers = await Promise.all(names.map((name) => locate(frame, name)));
    for (const [at, { match }] of answers.entries()) expectWithin(match?.box, boxOf(names[at]!), 6);
  });

  it("works on a bounded number of calls, queues some, and refuses the rest at once", async () => {
    const { base_url, requests, release } = await held();
    const { locate } = await vision({ base_url, model: "qwen3-vl", max_concurrent: 2, max_queued: 1 });
    const refused: unknown[] = [];
    const calls = Array.from({ length: 5 }, () => locate(frame, "cup").catch((error) => void refused.push(error.code)));
    await expect.poll(() => [refused.length, requests.length]).toEqual([2, 2]);
    expect(refused).toEqual([Status.RESOURCE_EXHAUSTED, Status.RESOURCE_EXHAUSTED]);
    release();
    expect((await Promise.all(calls)).filter((answer) => answer?.match)).toHaveLength(3);
  });

  it("swaps its pipeline for new settings, while a call ends under the old ones", async () => {
    const { base_url, requests, release } = await held();
    const { service, client, locate } = await vision({ base_url, model: "qwen3-vl" });
    const earlier = locate(frame, "yellow block");
    await expect.poll(() => requests.length).toBe(1);
    await expect(service.reconfigure(settingsWith({ vision: { mode: "Hybrid" } }))).rejects.toThrow(
      "needs vision.base_url",
    );
    expect(await client.getStatus({}, CALL)).toMatchObject({ mode: "OnlyOnline", model: "qwen3-vl", detector: "" });
    await service.reconfigure(settingsWith({ vision: { detector: "none" } }));
    expectWithin((await locate(frame, "yellow block")).match?.box, boxOf("yellow block"), 6);
    release();
    expect((await earlier).match?.box).toMatchObject({ x2: 320, y2: 240 });
  });

  it.each([
    [{ base_url: "http://127.0.0.1:1/v1" }, "needs vision.model"],
    [{ yolo_model_path: "/no/such.onnx" }, "/no/such.onnx does not exist"],
    [
      { detector: "facebook/detr-resnet-101" },
      "expected owlvit-siglip2, owlvit, facebook/detr-resnet-50, none, or a folder",
    ],
  ])("does not start with %j", async (settings, cause) => {
    await expect(vision(settings)).rejects.toThrow(cause);
  });

  it("publishes its answers on a ROS graph", async () => {
    const graph = new MemoryGraph();
    const [pictures, answers]: [CompressedImage[], string[]] = [[], []];
    const [rviz, qos] = [graph.node("rviz"), { reliable: true, depth: 5 }];
    rviz.subscribe("sensor_msgs/msg/CompressedImage", "/vision/annotated/compressed", qos, (it) => pictures.push(it));
    rviz.subscribe("std_msgs/msg/String", "/vision/answer", qos, ({ data }) => answers.push(data));
    const { x1, y1, x2, y2 } = (await (await vision({}, graph.node("vision"))).locate(frame, "red block")).match!.box!;
    await expect.poll(() => pictures.length).toBe(1);
    expect(JSON.parse(answers[0]!)).toMatchObject({
      query: "red block",
      result: "success",
      boxes: [{ x1, y1, x2, y2 }],
    });
    const edge = { left: (x1 + x2) >> 1, top: y1, width: 1, height: 1 };
    const [red, green] = await sharp(pictures[0]!.data).extract(edge).raw().toBuffer();
    expect(green! - red!).toBeGreaterThan(40);
  });
});
