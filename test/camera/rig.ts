import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCamera } from "@robot-control/camera";
import { type PartialSettings, settingsWith, silentLogger } from "@robot-control/config";
import { CameraService } from "@robot-control/contracts/camera";
import { type Frame, Relation } from "@robot-control/contracts/common";
import { PoseService } from "@robot-control/contracts/pose";
import { frameGeometry } from "@robot-control/frames";
import { compose, IDENTITY, invert, project, transformPoint, type Vec3 } from "@robot-control/geometry";
import { startPoseResolver } from "@robot-control/pose-resolver";
import { connectRos, type Ros } from "@robot-control/ros";
import { connect } from "@robot-control/rpc";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { startTestRobot, type TestRobot } from "../motion/test-robot.ts";
import { nextDomainId } from "../support/ros-domain.ts";

export const patient = { timeoutMs: 30_000 };

/** Ground truth, as test/robot/scene.py has it. */
export const BLOCK = { x: [0.88, 0.94], y: [0.05, 0.11], z: [0.12, 0.18] };
export const TABLE_TOP_M = 0.12;

/** Where a point of the world appears in a frame. Odometry starts at the world's origin. */
export function pixelOf(frame: Frame, point: Vec3) {
  const { depth, baseFromCamera, odomFromBase = IDENTITY, missing } = frameGeometry(frame);
  if (missing) throw new Error(missing.reason);
  return project(depth.camera, transformPoint(invert(compose(odomFromBase, baseFromCamera)), point))!;
}

export function blockBox(frame: Frame) {
  const corners = BLOCK.x.flatMap((x) => BLOCK.y.flatMap((y) => BLOCK.z.map((z) => pixelOf(frame, [x, y, z]))));
  const [columns, rows] = [corners.map(([x]) => Math.round(x)), corners.map(([, y]) => Math.round(y))];
  return { x1: Math.min(...columns), y1: Math.min(...rows), x2: Math.max(...columns) + 1, y2: Math.max(...rows) + 1 };
}

export const rightOfBlock = (frame: Frame) => ({
  frame,
  placement: { relation: Relation.RIGHT_OF, anchors: [blockBox(frame)] },
  objectRadiusM: 0.025,
});

/** One rclpy robot for a file's tests. Each test fits it with a camera, and gets new services on real DDS. */
export function useCameraRig() {
  const domainId = nextDomainId();
  let robot: TestRobot;
  let ros: Ros;
  beforeAll(async () => {
    robot = startTestRobot(domainId);
    ros = await connectRos({ nodeName: "camera_test", domainId });
    await vi.waitUntil(() => ros.publishersOf("/odom").length > 0, 60_000);
  });
  afterAll(async () => {
    await ros.close();
    await robot.close();
  });
  const cameraTopics = () =>
    ros.topics().filter((topic) => topic.startsWith("/camera/") && ros.publishersOf(topic).length > 0);

  return async (form: object | null, overrides: PartialSettings = {}) => {
    await robot.order({ camera: null });
    await expect.poll(cameraTopics).toEqual([]);
    await robot.order({ camera: form });
    const dir = mkdtempSync(join(tmpdir(), "camera-"));
    const options = {
      settings: settingsWith({ state: { dir }, ...overrides }),
      log: silentLogger,
      ros,
      listen: "127.0.0.1:0",
    };
    const cameraService = await startCamera(options);
    const poseService = await startPoseResolver({
      ...options,
      settings: { ...options.settings, grpc: { ...options.settings.grpc, camera_address: cameraService.address } },
    });
    const [camera, pose] = [connect(CameraService, cameraService.address), connect(PoseService, poseService.address)];
    onTestFinished(async () => {
      for (const part of [camera, pose, poseService, cameraService]) await part.close();
      rmSync(dir, { recursive: true });
    });
    return { camera, pose, robot, ros, domainId };
  };
}
