export { status as Status } from "@grpc/grpc-js";
export * from "./client.ts";
export { RpcError } from "./rpc-error.ts";
export { type Security, serverCredentials } from "./security.ts";
export * from "./server.ts";
