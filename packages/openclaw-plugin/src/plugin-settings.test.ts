import { expect, test } from "vitest";
import { readSettings } from "./plugin-settings.ts";

test.each([8615300000000, "+8615300000000", "+86 153-0000-0000", "008615300000000"])(
  "the number %j",
  (whatsapp_number) => {
    expect(readSettings({ whatsapp_number }).whatsappNumber).toBe("+8615300000000");
  },
);

test("a group's id stays as it is, a channel counts once, and an unknown key is noticed", () => {
  const config = { whatsapp_number: "1203630@g.us", SeeWhat_channels: ["weixin", "weixin"], mcp_url: "x" };
  expect(readSettings(config)).toMatchObject({
    whatsappNumber: "1203630@g.us",
    channels: ["weixin"],
    unknownKeys: ["mcp_url"],
  });
});
