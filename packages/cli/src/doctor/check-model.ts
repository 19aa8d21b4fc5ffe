import { existsSync } from "node:fs";
import { type Settings, SettingsError } from "@robot-control/config";
import { DETECTORS, isDownloaded, testModel } from "@robot-control/vision";
import { type Finding, fail, ok, warn } from "./finding.ts";

const TIMEOUT_MS = 120_000;

function checkDetector({ detector, yolo_model_path }: Settings["vision"]): Finding {
  const isNamed = !yolo_model_path && DETECTORS.has(detector);
  const path = yolo_model_path ?? detector;
  if (path === "none")
    return ok("detector", "It is turned off. Depth and colour still find blocks, cylinders and balls.");
  if (isNamed ? isDownloaded(detector) : existsSync(path)) return ok("detector", `${path} is on disk.`);
  return isNamed
    ? warn(
        "detector",
        `${path} is not on disk yet.`,
        "Run `robot_control models download`, or start `robot_control up` once with a network.",
      )
    : fail("detector", `${path} does not exist.`, `Check vision.${yolo_model_path ? "yolo_model_path" : "detector"}.`);
}

async function checkHosted(settings: Settings): Promise<Finding> {
  const { model } = settings.vision;
  try {
    const call = { signal: new AbortController().signal, deadlineMs: Date.now() + TIMEOUT_MS };
    const { works, reason, convention } = await testModel(settings, call);
    if (works) return ok("model", `${model}: ${reason}`);
    const finding = fail("model", `${model} cannot be used as it is set.`, reason);
    return convention ? { ...finding, settings: { vision: { convention } } } : finding;
  } catch (error) {
    if (error instanceof SettingsError)
      return fail("model", "The hosted model's settings are not complete.", error.message);
    throw error;
  }
}

/** A hosted model is shown a test picture, which takes two to five requests. */
export async function checkModel(settings: Settings): Promise<Finding[]> {
  const { mode } = settings.vision;
  return [
    ...(mode === "OnlyOnline" ? [] : [checkDetector(settings.vision)]),
    ...(mode === "Local" ? [] : [await checkHosted(settings)]),
  ];
}
