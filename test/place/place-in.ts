import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { settingsWith } from "@robot-control/config";
import { PlacementSchema } from "@robot-control/contracts/common";
import { IDENTITY } from "@robot-control/geometry";
import { findPlace, type Scene, surroundingsOf, Unanswerable, workspaceFrom } from "@robot-control/pose-resolver";

export const ROBOT = workspaceFrom(settingsWith());

/** The spot, or the reason why there is none. */
export function placeIn(scene: Scene, placement: MessageInitShape<typeof PlacementSchema>, radiusM = 0.025) {
  try {
    return findPlace(scene, {
      placement: create(PlacementSchema, placement),
      radiusM,
      workspace: ROBOT,
      nowFromCapture: IDENTITY,
      surroundings: surroundingsOf(scene, ROBOT, IDENTITY),
    });
  } catch (error) {
    if (error instanceof Unanswerable) return { spot: undefined, reason: error.message };
    throw error;
  }
}
