export * from "./footprint.ts";
export * from "./goal.ts";
export * from "./planar.ts";
export * from "./route.ts";
export * from "./sweep.ts";
export * from "./velocity.ts";
