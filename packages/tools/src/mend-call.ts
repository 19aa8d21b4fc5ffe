import { toolNames, tools } from "./catalogue.ts";

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Whether a tool stops the robot, so that nothing about its call may be a reason to refuse it. */
export const isStop = (name: unknown): boolean =>
  toolNames.some((known) => known === name && tools[known].effect === "stops");

/**
 * Mends a JSON-RPC message, or a batch, before the SDK sees it: the SDK refuses any arguments that are no object.
 * A stop keeps only its name, and for any other tool null means no arguments.
 */
export function mendCall<Message>(message: Message): Message {
  if (Array.isArray(message)) return message.map((each) => (Array.isArray(each) ? each : mendCall(each))) as Message;
  if (!isObject(message) || message.method !== "tools/call" || !isObject(message.params)) return message;
  const { params } = message;
  if (isStop(params.name)) return { ...message, params: { name: params.name } };
  return { ...message, params: { ...params, arguments: params.arguments ?? {} } };
}
