import type { PartialSettings } from "../settings.ts";
import { SettingsError } from "../settings-error.ts";
import type { Entry } from "./entry.ts";

const HP60C = "/ascamera_hp60c/camera_publisher";

const rosmaster: PartialSettings = {
  ros: { domain_id: 61 },
  camera: {
    color_topic: `${HP60C}/rgb0/image`,
    color_info_topic: `${HP60C}/rgb0/camera_info`,
    depth_topic: `${HP60C}/depth0/image_raw`,
    depth_info_topic: `${HP60C}/depth0/camera_info`,
  },
  pictures: { latest_dir: "~/yahboomcar_ros2_ws/yahboomcar_ws/cache" },
};

/** The two limits that the vendor's service checks. It has none to the right, so the left one is mirrored. */
const vendorReach: PartialSettings["pose"] = { reach_max_x_m: 0.45, reach_min_y_m: -0.25, reach_max_y_m: 0.25 };

/** The vendor's footprints are estimates, on the large side. None of these has run on its robot. */
export const presets: Record<string, PartialSettings> = {
  "rosmaster-m1": {
    ...rosmaster,
    motion: { drive: "holonomic", footprint_length_m: 0.3, footprint_width_m: 0.26 },
    pose: vendorReach,
  },
  "rosmaster-a1": {
    ...rosmaster,
    motion: { drive: "ackermann", footprint_length_m: 0.32, footprint_width_m: 0.24 },
    pose: vendorReach,
  },
  "rosmaster-m3-pro": {
    ros: { domain_id: 30 },
    motion: { drive: "holonomic", footprint_length_m: 0.36, footprint_width_m: 0.28 },
    pose: vendorReach,
    pictures: { latest_dir: "~/M3Pro_ws/cache" },
  },
  "microros-v2": {
    camera: { color_topic: "/camera/image_raw", color_info_topic: "/camera/camera_info" },
    motion: { drive: "differential", footprint_length_m: 0.26, footprint_width_m: 0.2 },
    pose: vendorReach,
    pictures: { latest_dir: "~/microros_ws/cache" },
  },
  turtlebot4: {
    camera: {
      color_topic: "/oakd/rgb/preview/image_raw",
      color_info_topic: "/oakd/rgb/preview/camera_info",
      depth_topic: "/oakd/stereo/image_raw",
      depth_info_topic: "/oakd/stereo/camera_info",
    },
    motion: { drive: "differential", footprint_length_m: 0.35, footprint_width_m: 0.35 },
    // It has no arm. An arm that was added cannot reach into the robot's own body.
    pose: { reach_min_x_m: 0.18 },
  },
};

const short = (name: string): string => name.toLowerCase().replace(/rosmaster|[^a-z0-9]/g, "");

export function flatten(settings: PartialSettings, source: (name: string) => string): Entry[] {
  return Object.entries(settings)
    .flatMap(([section, values]) =>
      Object.entries(values).map(([key, value]) => ({ name: `${section}.${key}`, value })),
    )
    .filter(({ value }) => value !== undefined)
    .map((entry) => ({ ...entry, source: source(entry.name) }));
}

/** Takes a name as it is printed on the box, too: "ROSMASTER M3 Pro", or "m3pro". */
export function readPreset(typed: string): Entry[] {
  const name = Object.keys(presets).find((known) => short(known) === short(typed));
  if (!name) throw new SettingsError(`There is no preset "${typed}". Use one of: ${Object.keys(presets).join(", ")}.`);
  return flatten(presets[name]!, () => `the ${name} preset`);
}
