import type { Picture } from "@robot-control/frames";
import type { Box } from "@robot-control/geometry";

export interface Detection {
  box: Box;
  /** By class name, from 0 to 1. Classes with next to no score are left out. */
  scores: Map<string, number>;
}

/** A loaded model. DETR and YOLO are the same to everything above this. */
export interface DetectorModel {
  /** In lower case, with spaces between words. */
  readonly classes: readonly string[];
  readonly device: string;
  detect(picture: Picture): Promise<Detection[]>;
  close(): Promise<void>;
}
