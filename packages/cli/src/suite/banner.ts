import type { LoadedSettings } from "@robot-control/config";

const withSource = ({ sources }: LoadedSettings, name: string, value: unknown): string =>
  `${value} (${sources[name] ? `set by ${sources[name]}` : "the default"})`;

export function visionLine(loaded: LoadedSettings): string {
  const { mode, model, detector, yolo_model_path } = loaded.settings.vision;
  const hosted = `model ${withSource(loaded, "vision.model", model ?? "none")}`;
  const local = yolo_model_path
    ? `detector ${withSource(loaded, "vision.yolo_model_path", yolo_model_path)}`
    : `detector ${withSource(loaded, "vision.detector", detector)}`;
  const models = { Local: [local], Hybrid: [hosted, local], OnlyOnline: [hosted] }[mode];
  return `Vision: ${[withSource(loaded, "vision.mode", mode), ...models].join(", ")}`;
}

/** What `up` is about to run, and why. */
export function banner(loaded: LoadedSettings, flags: { sim?: boolean; frames?: string; camera: boolean }): string {
  const domain = withSource(loaded, "ros.domain_id", loaded.settings.ros.domain_id ?? 0);
  const real =
    flags.frames === undefined ? `the real one, on ROS domain ${domain}` : `only the picture ${flags.frames}`;
  return `Robot:  ${flags.sim ? "simulated" : real}\n${flags.camera ? visionLine(loaded) : "Vision: off (--no-camera)"}`;
}
