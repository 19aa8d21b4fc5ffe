import { type Endpoint, endpointAt } from "@robot-control/tools/endpoint";
import { CHANNELS, manifest } from "./manifest.ts";

export type Channel = (typeof CHANNELS)[number];

export interface PluginSettings {
  endpoint: Endpoint;
  channels: Channel[];
  whatsappNumber: string | undefined;
  weixinRecipient: string | undefined;
  speakReplies: boolean;
  unknownKeys: string[];
}

const textOf = (value: unknown): string | undefined => String(value ?? "").trim() || undefined;

/** Restores the plus, and drops what people type between digits. Anything else, such as a group's id, stays as it is. */
function phoneNumber(typed: string | undefined): string | undefined {
  return typed && /^\+?[\d ()-]+$/.test(typed) ? `+${typed.replace(/\D/g, "").replace(/^00/, "")}` : typed;
}

/** The host has already checked the types against the manifest. */
export function readSettings(config: Record<string, unknown> = {}): PluginSettings {
  const { SeeWhat_channels: channels } = config;
  const { ROBOT_CONTROL_URL, ROBOT_CONTROL_TOKEN } = process.env;
  return {
    endpoint: endpointAt(textOf(config.url) ?? ROBOT_CONTROL_URL, textOf(config.token) ?? ROBOT_CONTROL_TOKEN),
    channels: CHANNELS.filter((channel) => Array.isArray(channels) && channels.includes(channel)),
    whatsappNumber: phoneNumber(textOf(config.whatsapp_number)),
    weixinRecipient: textOf(config.weixin_recipient),
    speakReplies: config.speak_replies !== false,
    unknownKeys: Object.keys(config).filter((key) => !Object.hasOwn(manifest.configSchema.properties, key)),
  };
}
