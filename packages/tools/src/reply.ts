import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { AnyVerdict, Code, Verdict } from "./results.ts";

export const success = (reason: string): Verdict => ({ execution_result: "success", reason });

export const failed = (code: Code, reason: string): Verdict => ({ execution_result: "failed", reason, code });

/** A result as MCP carries it: structured, as the first text block, and with its picture if it has one. */
export function toReply(result: AnyVerdict, jpeg?: Uint8Array): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text: JSON.stringify(result) }];
  if (jpeg) {
    const data = Buffer.from(jpeg.buffer, jpeg.byteOffset, jpeg.byteLength).toString("base64");
    content.push({ type: "image", mimeType: "image/jpeg", data });
  }
  return { content, structuredContent: result, isError: false };
}
