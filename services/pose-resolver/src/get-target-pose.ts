import { create } from "@bufbuild/protobuf";
import type { Logger } from "@robot-control/config";
import type { CameraService } from "@robot-control/contracts/camera";
import { type PoseService, ResolvePixelRequestSchema, ResolvePixelResponseSchema } from "@robot-control/contracts/pose";
import { IDENTITY } from "@robot-control/geometry";
import { type Closable, type Ros, type Services, toPose } from "@robot-control/ros";
import type { Client, Handlers } from "@robot-control/rpc";

const TYPE = "robot_control_interfaces/srv/GetTargetPose";
const TIMEOUT_MS = 15_000;

type Service = Services[typeof TYPE];

const refusal = (message: string): Service["response"] => ({ success: false, message, pose: toPose(IDENTITY) });

/** The vendor's service: a pixel of the present picture, as a point. Undefined without our interface package. */
export function serveGetTargetPose(
  ros: Ros,
  name: string,
  camera: Client<typeof CameraService>,
  handlers: Handlers<typeof PoseService>,
  log: Logger,
): Closable | undefined {
  async function answer({ x, y, radius }: Service["request"]): Promise<Service["response"]> {
    const { frame, failure: noFrame } = await camera.capture({ notBeforeAgeS: 0 }, { timeoutMs: TIMEOUT_MS });
    if (noFrame) return refusal(noFrame.reason);
    const request = create(ResolvePixelRequestSchema, { frame, pixel: { x, y }, radiusPx: radius });
    const context = { signal: AbortSignal.timeout(TIMEOUT_MS), deadlineMs: Date.now() + TIMEOUT_MS };
    const { point, reach, failure } = create(ResolvePixelResponseSchema, await handlers.resolvePixel(request, context));
    if (!point) return refusal(failure!.reason);
    return {
      success: true,
      message: reach!.info,
      pose: toPose({ ...IDENTITY, translation: [point.x, point.y, point.z] }),
    };
  }

  try {
    return ros.serve(TYPE, name, (request) =>
      answer(request).catch((error: Error) => refusal(`The camera service did not answer: ${error.message}`)),
    );
  } catch {
    log.info(
      "/get_target_pose is off, as robot_control_interfaces is not installed. docs/camera.md says how to build it.",
    );
    return undefined;
  }
}
