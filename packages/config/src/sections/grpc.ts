import { z } from "zod";
import { secret } from "../fields.ts";

const listen = (service: string, port: number): z.ZodDefault<z.ZodString> =>
  z
    .string()
    .regex(/^\S+:\d{1,5}$/, `expected host:port, such as 127.0.0.1:${port}`)
    .default(`127.0.0.1:${port}`)
    .describe(`Where \`serve ${service}\` listens.`);

const address = (service: string, port: number): z.ZodDefault<z.ZodString> =>
  z.string().min(1).default(`127.0.0.1:${port}`).describe(`Where other services dial ${service}.`);

// The ports lie below the range from which Linux hands out ports to outgoing connections.
export const grpc = z.strictObject({
  camera_listen: listen("camera", 8051),
  camera_address: address("camera", 8051),
  vision_listen: listen("vision", 8052),
  vision_address: address("vision", 8052),
  pose_listen: listen("pose-resolver", 8053),
  pose_address: address("pose-resolver", 8053),
  motion_listen: listen("motion", 8054),
  motion_address: address("motion", 8054),
  token: secret()
    .optional()
    .describe("The token that services expect of each other. Unset, `mcp.token` applies. Any but loopback needs one."),
});
