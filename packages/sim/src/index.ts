export * from "./default-world.ts";
export * from "./world.ts";
