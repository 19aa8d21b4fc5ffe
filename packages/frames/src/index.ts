export * from "./annotations.ts";
export * from "./canvas.ts";
export * from "./failure.ts";
export * from "./frame-folder.ts";
export * from "./frame-geometry.ts";
export * from "./frame-size.ts";
export * from "./jpeg.ts";
export * from "./wire-geometry.ts";
