export { type PoseResolverOptions, startPoseResolver } from "./main.ts";
export { findPlace } from "./place/find-place.ts";
export { isWithinReach, judgeReach, robotFrom } from "./reach.ts";
export { Scene } from "./scene/scene.ts";
export { sightOf } from "./sight.ts";
export { Unanswerable } from "./unanswerable.ts";
