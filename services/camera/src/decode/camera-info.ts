import { intrinsicsProblem } from "@robot-control/frames";
import type { Camera } from "@robot-control/geometry";
import type { CameraInfo } from "@robot-control/ros";

const POLYNOMIAL_MODELS = ["", "plumb_bob", "rational_polynomial"];

/** The lens of an image of this size. An error says what is wrong with the message. */
export function decodeCameraInfo(info: CameraInfo, width: number, height: number, isRectified: boolean): Camera {
  if (info.width > 0 && (info.width !== width || info.height !== height)) {
    throw new Error(
      `They are for another resolution, ${info.width}×${info.height}, than the image's ${width}×${height}. Calibrate the camera at the resolution in use.`,
    );
  }
  // K and D describe the raw image, and P the rectified one.
  const useP = isRectified && info.p[0]! > 0;
  const [fx, cx, fy, cy] = useP ? [0, 2, 5, 6].map((at) => info.p[at]!) : [0, 2, 4, 5].map((at) => info.k[at]!);
  const coefficients = isRectified ? [] : Array.from(info.d).slice(0, 8);
  const distortion = coefficients.some((coefficient) => coefficient !== 0) ? coefficients : [];
  const camera = { width, height, fx: fx!, fy: fy!, cx: cx!, cy: cy!, distortion };
  const problem = intrinsicsProblem(camera);
  if (problem) throw new Error(`They ${problem}. Calibrate the camera.`);
  if (!isRectified && !POLYNOMIAL_MODELS.includes(info.distortion_model) && distortion.length > 0) {
    throw new Error(`Their distortion model is "${info.distortion_model}". Use the driver's rectified image topic.`);
  }
  return camera;
}
