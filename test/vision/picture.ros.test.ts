import { type CompressedImage, connectRos } from "@robot-control/ros";
import sharp from "sharp";
import { expect, it, onTestFinished } from "vitest";
import { vision } from "../../services/vision/src/testing/harness.ts";
import { render } from "../../services/vision/src/testing/rendered.ts";
import { describeOnRos } from "../support/needs.ts";
import { nextDomainId } from "../support/ros-domain.ts";

describeOnRos("vision on real ROS 2", () => {
  it("publishes its annotated picture", async () => {
    const domainId = nextDomainId();
    const own = await connectRos({ nodeName: "vision", domainId });
    const viewer = await connectRos({ nodeName: "viewer", domainId });
    onTestFinished(async () => {
      await own.close();
      await viewer.close();
    });
    const pictures: CompressedImage[] = [];
    const qos = { reliable: true, depth: 1 };
    viewer.subscribe("sensor_msgs/msg/CompressedImage", "/vision/annotated/compressed", qos, (it) => pictures.push(it));
    const [{ locate }, { frame }] = [await vision({}, own), await render()];

    // Discovery takes a while, and nothing is drawn until it is done.
    const askAndCount = () => locate(frame, "yellow block").then(() => pictures.length);
    await expect.poll(askAndCount, { interval: 250 }).toBeGreaterThan(0);
    expect(await sharp(pictures[0]!.data).metadata()).toMatchObject({ format: "jpeg", width: 640, height: 480 });
  });
});
