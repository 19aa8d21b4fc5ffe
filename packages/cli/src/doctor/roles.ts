import type { Settings } from "@robot-control/config";
import { type Heard, IMAGE_TYPES, INFO_TYPE, ODOMETRY_TYPE, SCAN_TYPE } from "./listen.ts";

export type RoleName = "color" | "depth" | "color_info" | "depth_info" | "odometry" | "scan";

/** The topic that fills each role, where one does. */
export type Cast = Partial<Record<RoleName, Heard>>;

/** A topic that the services read. */
export interface Role {
  readonly name: RoleName;
  readonly setting:
    | { section: "camera"; key: keyof Settings["camera"] }
    | { section: "motion"; key: keyof Settings["motion"] };
  readonly types: readonly string[];
  /** Below this the services cannot work well. */
  readonly minRateHz: number;
  /** What is lost without it, if the robot is still of use then. */
  readonly loss?: string;
  /** How well another topic would do, with 0 for not at all. */
  fit(other: Heard, cast: Cast): number;
}

const formatOf = ({ last }: Heard): string =>
  (last && ("encoding" in last ? last.encoding : "format" in last && last.format)) || "";
const isDepth = (image: Heard): boolean =>
  /16UC1|32FC1|mono16/i.test(formatOf(image)) || (!image.last && /depth/.test(image.topic));
const isSideProduct = ({ topic }: Heard): boolean =>
  /\b(ir|infra\d?)\b|disparity|confidence|annotated/.test(topic.replaceAll("_", " "));
const score = (topic: string, ...hints: RegExp[]): number => 1 + hints.filter((hint) => hint.test(topic)).length;
const folderOf = (topic: string): string => topic.replace(/\/compressed(Depth)?$/, "").replace(/\/[^/]*$/, "");

const infoBeside =
  (image: "color" | "depth"): Role["fit"] =>
  (info, cast) => {
    const { topic = "", last } = cast[image] ?? {};
    return folderOf(info.topic) === folderOf(topic)
      ? 2
      : Number(last !== undefined && last.header.frame_id === info.last?.header.frame_id);
  };

export const ROLES: readonly Role[] = [
  {
    name: "color",
    setting: { section: "camera", key: "color_topic" },
    types: IMAGE_TYPES,
    minRateHz: 2,
    fit: (image) =>
      isDepth(image) || isSideProduct(image) ? 0 : score(image.topic, /colou?r|rgb/, /colou?r|rgb/, /image_raw$/),
  },
  {
    name: "depth",
    setting: { section: "camera", key: "depth_topic" },
    types: IMAGE_TYPES,
    minRateHz: 2,
    loss: "GetPlacePoint and positions",
    fit: (image) => (isDepth(image) && !isSideProduct(image) ? score(image.topic, /depth/, /aligned|registered/) : 0),
  },
  {
    name: "color_info",
    setting: { section: "camera", key: "color_info_topic" },
    types: [INFO_TYPE],
    minRateHz: 0,
    fit: infoBeside("color"),
  },
  {
    name: "depth_info",
    setting: { section: "camera", key: "depth_info_topic" },
    types: [INFO_TYPE],
    minRateHz: 0,
    loss: "registering depth that is not aligned to colour",
    fit: infoBeside("depth"),
  },
  {
    name: "odometry",
    setting: { section: "motion", key: "odom_topic" },
    types: [ODOMETRY_TYPE],
    minRateHz: 5,
    fit: ({ topic }) => score(topic, /odom/, /\/odom$|filtered/),
  },
  {
    name: "scan",
    setting: { section: "motion", key: "scan_topic" },
    types: [SCAN_TYPE],
    minRateHz: 3,
    loss: "the obstacle stop",
    fit: ({ topic }) => score(topic, /\/scan$/),
  },
];

export function topicOf(settings: Settings, { setting }: Role): string {
  const name = String(
    [setting.section === "camera" ? settings.camera[setting.key] : settings.motion[setting.key]].flat()[0],
  );
  return name.replace(/^\/?/, "/");
}
