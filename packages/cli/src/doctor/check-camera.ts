import { decodeCameraInfo, decodeColor, decodeDepth } from "@robot-control/camera";
import type { CameraInfo, CompressedImage, Image } from "@robot-control/ros";
import { type Finding, fail, ok, warn } from "./finding.ts";
import type { Cast } from "./roles.ts";

const MIN_DEPTH_SHARE = 0.1;

async function checkImage(name: "color" | "depth", cast: Cast): Promise<Finding[]> {
  const [image, info] = [cast[name], cast[`${name}_info`]];
  if (!image?.last) return [];
  const findings: Finding[] = [];
  let decoded: { width: number; height: number; values?: Uint16Array };
  try {
    decoded = await (name === "color" ? decodeColor : decodeDepth)(image.last as Image | CompressedImage);
  } catch (error) {
    return [fail(name, `The images on ${image.topic} cannot be read.`, (error as Error).message)];
  }
  const share = decoded.values ? decoded.values.filter(Boolean).length / decoded.values.length : 1;
  if (share < MIN_DEPTH_SHARE) {
    const cure = "Take the film off the lens, keep out of direct sun, and stand at least 0.3 m from things.";
    findings.push(warn(name, `Only ${Math.round(100 * share)}% of its pixels have a reading.`, cure));
  }
  if (!info?.last) return findings;
  try {
    const { fx, cx, cy } = decodeCameraInfo(
      info.last as CameraInfo,
      decoded.width,
      decoded.height,
      /image_rect/.test(image.topic),
    );
    findings.push(
      ok("intrinsics", `${name}: focal length ${fx.toFixed(0)} px, centre (${cx.toFixed(0)}, ${cy.toFixed(0)}).`),
    );
  } catch (error) {
    const [, cause, cure] = /^(.*\.) ([^.]*\.)$/s.exec((error as Error).message)!;
    findings.push(fail("intrinsics", `Those on ${info.topic} cannot be used. ${cause}`, cure!));
  }
  return findings;
}

/** Reads the images and their intrinsics with the camera service's own code. */
export const checkCamera = async (cast: Cast): Promise<Finding[]> => [
  ...(await checkImage("color", cast)),
  ...(await checkImage("depth", cast)),
];
