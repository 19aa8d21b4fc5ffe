// `npm run demo`: starts the suite on the simulator, and uses it as any MCP client would.
import { createLogger, type LoadedSettings, loadSettings } from "@robot-control/config";
import { isLong } from "@robot-control/tools";
import { callToEnd } from "@robot-control/tools/client";
import type { Endpoint } from "@robot-control/tools/endpoint";
import { DETECTORS, detectorName, isDownloaded } from "@robot-control/vision";
import { progressPrinter } from "./commands/call-tool.ts";
import { exitWithError } from "./exit.ts";
import { banner } from "./suite/banner.ts";
import { runUntilStopped } from "./suite/lifetime.ts";
import { startSuite } from "./suite/suite.ts";
import { EXIT_FAILED } from "./usage-error.ts";

const SCENARIO: [tool: string, args: Record<string, string | number>][] = [
  ["SeeWhat", {}],
  ["GetBbox", { query: "yellow block on the table" }],
  ["GetPlacePoint", { query: "place to the right of the yellow block on the table" }],
  ["Move", { direction: "forward", distance: 0.3 }],
  ["Approach", { query: "orange ball" }],
];

/** A flat object or list stays on one line, so that the whole demo fits a screen or two. */
const compactly = (result: object): string =>
  JSON.stringify(result, null, 2).replace(/(?<=.)\{\n[^{}[\]]*\}/g, (flat) => flat.replace(/\n */g, " "));

async function playScenario(endpoint: Endpoint): Promise<void> {
  const pictures: unknown[] = [];
  for (const [name, args] of SCENARIO) {
    const flags = Object.entries(args).map(([flag, value]) => ` --${flag} ${value}`);
    console.log(`\n$ robot_control call-tool ${name}${flags.join("")}`);
    const { structuredContent: result = {} } = await callToEnd(
      endpoint,
      { name, arguments: args },
      isLong(name) ? { onProgress: progressPrinter() } : {},
    );
    console.log(compactly(result));
    pictures.push(result.image ?? result.verify_image ?? result.place_verify_image);
    if (result.execution_result !== "success") process.exitCode = EXIT_FAILED;
  }
  console.log(["\nThe pictures:", ...pictures.filter(Boolean)].join("\n  "));
  console.log("\nTo try it yourself, run `npx robot_control up --sim`, and the calls above from another terminal.");
}

async function demo(loaded: LoadedSettings): Promise<void> {
  const { settings, sources } = loaded;
  if (!sources["log.level"]) settings.log.level = "error";
  console.log(banner(loaded, { sim: true, camera: true }));
  const detector = detectorName(settings.vision);
  if (DETECTORS.has(detector) && !isDownloaded(detector)) {
    console.log(`The demo needs only depth and colour, so it leaves the download of ${detector} to your first \`up\`.`);
    settings.vision.detector = "none";
  }
  const log = createLogger(settings);
  await runUntilStopped(log, async (parts, stop) => {
    const { facade } = await startSuite({ settings, log, sim: true }, parts);
    await playScenario({ url: new URL(facade.url), token: settings.mcp.token });
    stop();
  });
}

try {
  // Any free port, so that it runs beside a robot that is up.
  await demo(loadSettings({ flags: [{ name: "mcp.port", value: 0, source: "the demo" }] }));
} catch (error) {
  exitWithError(error as Error);
}
