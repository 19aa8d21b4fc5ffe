import { expect, test, vi } from "vitest";
import type { Host } from "./host.ts";
import { readSettings } from "./plugin-settings.ts";
import { sendPicture } from "./send-picture.ts";

test("weixin_recipient wins over the conversation, and a missing channel is logged", async () => {
  const [sendMedia, warn] = [vi.fn(), vi.fn()];
  const channel = {
    media: { saveMediaBuffer: async () => ({ path: "/no-such-folder/a.jpg" }) },
    outbound: { loadAdapter: async (id: string) => (id === "openclaw-weixin" ? { sendMedia } : undefined) },
  };
  const host = { logger: { warn }, runtime: { channel } } as unknown as Host;
  const config = { SeeWhat_channels: ["whatsapp", "weixin"], whatsapp_number: 86, weixin_recipient: "set@im.wechat" };

  sendPicture(Buffer.of(1), host, readSettings(config), { channel: "openclaw-weixin", to: "asker@im.wechat" });

  await expect.poll(() => sendMedia.mock.calls).toEqual([[expect.objectContaining({ to: "set@im.wechat" })]]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("whatsapp channel is not installed")]]);
});
