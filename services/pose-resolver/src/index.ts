export { type PoseResolverOptions, startPoseResolver } from "./main.ts";
export { findPlace } from "./place/find-place.ts";
export { judgeReach } from "./reach.ts";
export { Scene } from "./scene/scene.ts";
export { surroundingsOf } from "./surroundings.ts";
export { Unanswerable } from "./unanswerable.ts";
export { isWithinReach, workspaceFrom } from "./workspace.ts";
