import { existsSync } from "node:fs";
import { isDownloaded } from "@robot-control/vision";
import { describeNeeding, describeWithData, SHARED_DATA } from "../support/needs.ts";

export const [FULL, SMALL, DETR] = ["owlvit-siglip2", "owlvit", "facebook/detr-resnet-50"];

export const describeWithDetectors = describeNeeding(
  isDownloaded(FULL) && isDownloaded(DETR),
  `This needs the detectors. Run npx robot_control models download, for ${FULL} and for ${DETR}.`,
);
export const describeWithBoth = existsSync(SHARED_DATA) ? describeWithDetectors : describeWithData;
