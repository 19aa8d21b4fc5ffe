import type { PartialSettings } from "@robot-control/config";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { CHROMIUM, launchBrowser } from "../support/browser.ts";
import { describeNeeding } from "../support/needs.ts";
import { startSimSuite } from "../support/sim-suite.ts";
import { startRelay } from "../support/stalling-relay.ts";

export const describeInChromium = describeNeeding(
  CHROMIUM !== undefined,
  "This needs chromium on the PATH. Run scripts/install-peers.",
);

/** One browser for a file's tests. Each test opens the console of a simulated robot of its own. */
export function useConsole() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  return async (
    settings: PartialSettings = {},
    { isRelayed = false, ...options }: BrowserContextOptions & { isRelayed?: boolean } = {},
  ) => {
    const suite = await startSimSuite(settings);
    const relay = await startRelay(suite.port);
    const context = await browser.newContext(options);
    const page = await context.newPage();
    const address = `http://127.0.0.1:${isRelayed ? relay.port : suite.port}/`;
    const [requests, faults] = [[] as string[], [] as string[]];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("dialog", (dialog) => faults.push(`A script opened a dialog: ${dialog.message()}`));
    onTestFinished(async () => {
      await context.close();
      relay.close();
      await suite.close();
      expect(faults).toEqual([]);
      expect(requests.filter((url) => !url.startsWith(address) && !/^(blob|data):/.test(url))).toEqual([]);
    });
    await page.goto(address);
    const panel = (name: string) => page.getByRole("region", { name, exact: true });
    const button = (name: string) => page.getByRole("button", { name, exact: true });
    const stopButton = page.getByRole("button", { name: "Emergency stop" });
    const state = () => page.getByRole("status", { name: "Robot" }).textContent();
    return { suite, relay, context, page, address, requests, panel, button, stopButton, state };
  };
}
