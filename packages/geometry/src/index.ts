export * from "./camera-model.ts";
export * from "./plane.ts";
export * from "./point-cloud.ts";
export * from "./random.ts";
export * from "./transform.ts";
export * from "./transform-tree.ts";
