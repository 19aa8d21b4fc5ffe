export { seenObstacles } from "./approach.ts";
export { type PoseResolverOptions, startPoseResolver } from "./main.ts";
export { findPlace } from "./place/find-place.ts";
export { judgeReach, robotFrom } from "./reach.ts";
export { Scene } from "./scene/scene.ts";
export { Unanswerable } from "./unanswerable.ts";
