import { timestampFromMs, timestampMs } from "@bufbuild/protobuf/wkt";
import { CAPTURE_TIME_HEADER } from "@robot-control/console/api";
import { ToolFailure } from "@robot-control/peers";
import type { FastifyInstance } from "fastify";
import type { ToolContext } from "../tools/handler.ts";
import { whileConnected } from "./while-connected.ts";

const TIMEOUT_MS = 12_000;
const MAX_VIEWERS = 8;

const querystring = {
  type: "object",
  properties: { depth: { type: "boolean" }, after: { type: "integer", minimum: 0, maximum: 1e14 } },
};

/** One picture for each request, the next that the camera takes. A viewer that stalls asks for none, so nothing queues. */
export function addLiveView(routes: FastifyInstance, { peers, pictures }: ToolContext): void {
  let viewers = 0;
  routes.get<{ Querystring: { depth?: boolean; after?: number } }>(
    "/live",
    { schema: { querystring } },
    async ({ query }, reply) => {
      if (viewers >= MAX_VIEWERS)
        throw new ToolFailure("busy", `${MAX_VIEWERS} others are watching, which is the limit.`);
      viewers++;
      try {
        const request = { colorOnly: !query.depth, newerThan: query.after ? timestampFromMs(query.after) : undefined };
        const options = { timeoutMs: TIMEOUT_MS, signal: whileConnected(reply) };
        const { frame, failure } = await peers.camera.use((camera) => camera.capture(request, options));
        if (!frame) throw ToolFailure.from(failure!);
        const jpeg = query.depth ? await pictures.pixels.depthPicture(frame) : frame.jpeg;
        if (frame.captureTime) reply.header(CAPTURE_TIME_HEADER, timestampMs(frame.captureTime));
        reply.type("image/jpeg");
        return Buffer.from(jpeg.buffer, jpeg.byteOffset, jpeg.byteLength);
      } finally {
        viewers--;
      }
    },
  );
}
