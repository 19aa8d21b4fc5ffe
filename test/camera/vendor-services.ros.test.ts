import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import sharp from "sharp";
import { expect, test } from "vitest";
import { describeOnRos } from "../support/needs.ts";
import { patient, pixelOf, TABLE_TOP_M, useCameraRig } from "./rig.ts";

describeOnRos("a camera on real ROS 2", () => {
  const fit = useCameraRig();

  test("answers an rclpy client on /save_image and /get_target_pose", async () => {
    const { camera, domainId } = await fit({});
    const call = async (...args: number[]) => {
      const script = join(import.meta.dirname, "../robot/call_service.py");
      const env = { ...process.env, ROS_DOMAIN_ID: String(domainId) };
      return JSON.parse((await promisify(execFile)("python", [script, ...args.map(String)], { env })).stdout);
    };
    const [x, y] = pixelOf((await camera.capture({}, patient)).frame!, [0.9, -0.1, TABLE_TOP_M]).map(Math.round);
    const [saved, found, outside] = [await call(), await call(x!, y!, 10), await call(640, 0, 0)];
    expect(saved.success).toBe(true);
    expect(await sharp(saved.message).metadata()).toMatchObject({ format: "png", width: 640, height: 480 });
    expect(found).toMatchObject({
      success: true,
      position: [0.9, -0.1, TABLE_TOP_M].map((value) => expect.closeTo(value, 2)),
    });
    expect(outside).toMatchObject({ success: false, message: expect.stringContaining("outside") });
  });
});
