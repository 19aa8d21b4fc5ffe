export * from "./camera/cast.ts";
export * from "./camera/depth-sensor.ts";
export * from "./camera/lens.ts";
export * from "./camera/shade.ts";
export * from "./default-world.ts";
export * from "./world.ts";
