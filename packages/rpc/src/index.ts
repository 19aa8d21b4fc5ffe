export { status as Status } from "@grpc/grpc-js";
export * from "./client.ts";
export * from "./rpc-error.ts";
export * from "./server.ts";
