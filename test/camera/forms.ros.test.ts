import sharp from "sharp";
import { expect, test } from "vitest";
import { describeOnRos } from "../support/needs.ts";
import { patient, pixelOf, rightOfBlock, TABLE_TOP_M, useCameraRig } from "./rig.ts";

const mount = { camera: { mount_xyz_m: [0.08, 0, 0.46], mount_rpy_deg: [0, 24, 0] } };

/** Forms that share no code path share a row, which keeps the run short. */
const FORMS: [string, object, object?][] = [
  ["rgb8, with 16UC1 depth", {}],
  ["bgr8, with 32FC1 depth", { color: "bgr8", depth: "32FC1" }],
  ["rgba8, padded rows and big-endian 16UC1", { color: "rgba8", padding: 7, big_endian: true }],
  ["bgra8, padded rows and big-endian 32FC1", { color: "bgra8", depth: "32FC1", padding: 3, big_endian: true }],
  ["mono8, best effort", { color: "mono8", best_effort: true, width: 480, height: 360 }],
  ["YUYV, with depth at a third of the rate", { color: "yuv422_yuy2", depth_every: 3 }],
  ["UYVY, with depth of half the size", { color: "yuv422", width: 1280, height: 720, depth_shrink: 2 }],
  ["JPEG, with compressedDepth in millimetres", { color: "jpeg", depth: "16UC1; compressedDepth png" }],
  ["PNG, with compressedDepth in metres", { color: "png", depth: "32FC1; compressedDepth png" }],
  ["depth that is not registered", { registered: false }],
  ["lens distortion", { distorted: true }],
  ["lens distortion, not registered", { distorted: true, registered: false }],
  ["a camera on a moving arm", { arm: "sweeping", rate_hz: 5 }],
  ["a camera on a moving arm, with late frames", { arm: "sweeping", rate_hz: 5, delay_s: 0.4 }],
  ["a late /tf_static", { static_tf_delay_s: 2 }],
  ["a camera clock 116 s behind, on a parked arm", { clock_offset_s: -116, arm: "parked" }],
  ["a camera clock 3 s ahead", { clock_offset_s: 3 }],
  ["no tf, and a mount in the settings", { tf: "none" }, mount],
];

describeOnRos("one scene, published by rclpy", () => {
  const fit = useCameraRig();
  let plain: number[] | undefined;

  test.each(FORMS)("as %s, gives the same point within 3 mm", async (name, form, settings) => {
    const { camera, pose } = await fit(form, settings);
    const { frame, failure } = await camera.capture({}, patient);
    expect(failure ?? frame?.missingGeometry).toBeUndefined();
    const place = await pose.findPlace(rightOfBlock(frame!), patient);
    expect(place.failure).toBeUndefined();
    const { x, y, z } = place.point!;
    plain ??= [x, y, z];
    expect(Math.hypot(x - plain[0]!, y - plain[1]!, z - plain[2]!)).toBeLessThanOrEqual(0.003);
    // Against the truth too: level with the block's middle, and a footprint and a gap from its side.
    expect(Math.hypot(x - 0.91, y + 0.005, z - TABLE_TOP_M)).toBeLessThan(0.006);

    const [left, top] = pixelOf(frame!, [0.88, 0.08, 0.15]).map(Math.round);
    const color = await sharp(frame!.jpeg).extract({ left: left!, top: top!, width: 1, height: 1 }).raw().toBuffer();
    const yellow = name.startsWith("mono8") ? [128, 128, 128] : [196, 168, 20];
    expect(Math.max(...yellow.map((part, channel) => Math.abs(part - color[channel]!)))).toBeLessThan(10);
  });
});
