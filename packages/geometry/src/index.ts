export * from "./box.ts";
export * from "./camera-model.ts";
export * from "./depth-map.ts";
export * from "./maths.ts";
export * from "./random.ts";
export * from "./transform.ts";
export * from "./transform-tree.ts";
export * from "./vectors.ts";
