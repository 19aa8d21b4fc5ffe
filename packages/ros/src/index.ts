export * from "./conversions.ts";
export * from "./dds.ts";
export * from "./feed.ts";
export * from "./memory-graph.ts";
export * from "./messages.ts";
export * from "./ros.ts";
export * from "./tf-listener.ts";
