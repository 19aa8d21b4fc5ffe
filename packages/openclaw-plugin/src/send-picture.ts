import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { Conversation, Host } from "./host.ts";
import type { Channel, PluginSettings } from "./plugin-settings.ts";

const CHANNEL_IDS: Record<Channel, string> = { whatsapp: "whatsapp", weixin: "openclaw-weixin" };

const unset = (key: string): Error => new Error(`it has no recipient. Set plugins.entries.robot-control.config.${key}`);

function recipient(channel: Channel, settings: PluginSettings, asker: Conversation | undefined): string {
  const to = channel === "whatsapp" ? settings.whatsappNumber : (settings.weixinRecipient ?? asker?.to);
  if (!to) throw unset(channel === "whatsapp" ? "whatsapp_number" : "weixin_recipient");
  return to;
}

/** Straight through the channel's adapter. The host's durable queue would deliver an old view, long after. */
async function sendTo(
  channel: Channel,
  jpeg: Buffer,
  host: Host,
  settings: PluginSettings,
  from?: Conversation,
): Promise<void> {
  const id = CHANNEL_IDS[channel];
  const asker = from?.channel === id ? from : undefined;
  const to = recipient(channel, settings, asker);
  const adapter = await host.runtime.channel.outbound.loadAdapter(id);
  if (!adapter?.sendMedia) throw new Error(`OpenClaw's ${id} channel is not installed, or not enabled`);
  const { path } = await host.runtime.channel.media.saveMediaBuffer(jpeg, "image/jpeg", "outbound");
  try {
    const send = { cfg: host.config, to, text: "", mediaUrl: path, mediaLocalRoots: [dirname(path)] };
    await adapter.sendMedia({ ...send, accountId: asker?.accountId });
  } finally {
    await rm(path, { force: true });
  }
}

/** Returns at once: a send neither delays nor fails the tool, nor another channel's send. */
export function sendPicture(jpeg: Buffer, host: Host, settings: PluginSettings, from?: Conversation): void {
  for (const channel of settings.channels) {
    sendTo(channel, jpeg, host, settings, from).catch((error: Error) =>
      host.logger.warn(`robot-control: the picture was not sent to ${channel}: ${error.message}`),
    );
  }
}
