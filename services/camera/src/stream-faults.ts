import { FailureCode } from "@robot-control/contracts/common";
import { CameraFault } from "./camera-fault.ts";
import type { ImageStream } from "./image-stream.ts";

/** A stream that was heard this recently is between two images, and not dead. */
const ALIVE_MS = 1200;

const isAlive = (stream: ImageStream): boolean => (stream.silentForMs ?? ALIVE_MS) < ALIVE_MS;

function describeSilence(stream: ImageStream, setting: string): string {
  const { topic, wrongType, silentForMs } = stream;
  if (wrongType) return `${topic} carries ${wrongType}, which is no image. Check ${setting}.`;
  if (!stream.isPublished)
    return `nothing publishes ${topic}. Start the camera's driver, or check ${setting} and the domain id.`;
  if (stream.isRepeating) return `${topic} repeats one image with one stamp. Restart the camera's driver.`;
  const since = silentForMs === undefined ? "" : ` for ${(silentForMs / 1000).toFixed(0)} s`;
  return `${topic} is listed but has been silent${since}. Check the camera's cable, and restart its driver.`;
}

/** Why there is no colour image that is fresh enough. */
export function colorFault(stream: ImageStream): CameraFault {
  if (isAlive(stream)) {
    const reason = `The pictures on ${stream.topic} come too late or too seldom to be sure that they show the present. Try again.`;
    return new CameraFault(FailureCode.STALE_FRAME, reason, "soon");
  }
  const cause = describeSilence(stream, "camera.color_topic");
  return stream.isPublished && !stream.wrongType
    ? new CameraFault(FailureCode.STALE_FRAME, `The camera is frozen: ${cause}`, "maybe")
    : new CameraFault(FailureCode.UNAVAILABLE, `There is no camera: ${cause}`, "maybe");
}

/** Why no depth image goes with a fresh colour image. */
export function depthFault(stream: ImageStream, isDiscoveryDone: boolean): CameraFault {
  if (isAlive(stream)) {
    const reason = `No image on ${stream.topic} was captured together with a colour image. Check that the driver stamps both from one clock.`;
    return new CameraFault(FailureCode.NO_DEPTH, reason, "soon");
  }
  const reason = `This needs depth, and ${describeSilence(stream, "camera.depth_topic")}`;
  return new CameraFault(FailureCode.NO_DEPTH, reason, stream.isPublished || !isDiscoveryDone ? "maybe" : "never");
}
