// Stands in for the WhatsApp and WeChat networks, under their real channel ids. Each send is a line of sends.jsonl.
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const channel = (id) => ({
  id,
  meta: { id, label: id, selectionLabel: id, docsPath: "/", blurb: "For tests" },
  capabilities: { chatTypes: ["direct"], media: true },
  config: { listAccountIds: () => ["default"], resolveAccount: () => ({ accountId: "default" }) },
  // The gateway is not ready until each channel runs.
  gateway: { startAccount: ({ abortSignal }) => once(abortSignal, "abort") },
  outbound: {
    deliveryMode: "direct",
    sendText: async () => ({ channel: id, messageId: "1" }),
    async sendMedia({ to, mediaUrl }) {
      // While this file is there the send hangs, and then it fails.
      const outage = join(homedir(), `outage-${id}`);
      if (existsSync(outage)) {
        while (existsSync(outage)) await sleep(50);
        throw new Error("the phone is offline");
      }
      const picture = readFileSync(mediaUrl).toString("base64");
      appendFileSync(join(homedir(), "sends.jsonl"), `${JSON.stringify({ channel: id, to, picture })}\n`);
      return { channel: id, messageId: "1" };
    },
  },
});

export default {
  id: "test-channels",
  register(api) {
    for (const id of ["whatsapp", "openclaw-weixin"]) api.registerChannel({ plugin: channel(id) });
  },
};
