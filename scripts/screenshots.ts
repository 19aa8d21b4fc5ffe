// Takes the console's pictures from the simulator: scripts/isolated npx tsx scripts/screenshots.ts FOLDER
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../test/support/browser.ts";
import { startSimSuite } from "../test/support/sim-suite.ts";

const folder = process.argv[2] ?? ".";
const suite = await startSimSuite();
await suite.call("SeeWhat");
await suite.call("GetBbox", { query: "yellow block on the table" });
await suite.call("GetBbox", { query: "red teapot" });
await suite.call("Move", { direction: "forward", distance: 0.3 });

const { place_verify_image } = await suite.call("GetPlacePoint", { query: "to the right of the yellow block" });
copyFileSync(place_verify_image, join(folder, "place.jpg"));

const browser = await launchBrowser();
for (const colorScheme of ["light", "dark"] as const) {
  for (const [name, viewport] of Object.entries({
    desktop: { width: 1280, height: 840 },
    phone: { width: 390, height: 844 },
  })) {
    const page = await browser.newPage({ viewport, colorScheme });
    await page.goto(new URL("/", suite.url).href);
    await page.getByRole("radio", { name: "Find a place" }).check();
    await page.getByLabel("Query").fill("to the right of the yellow block");
    await page.getByRole("button", { name: "Find", exact: true }).click();
    await page.getByAltText("The answer to").waitFor();
    await page.locator("summary", { hasText: "yellow block on the table" }).click();
    await page.getByText("pose-resolver").first().waitFor();
    await page.locator(".screen:not(.stale)").waitFor();
    await page.evaluate("scrollTo(0, 0)");
    await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true });
    if (name === "desktop") await page.screenshot({ path: join(folder, `first-screen-${colorScheme}.png`) });
    await page.close();
  }
}
await browser.close();
await suite.close();
