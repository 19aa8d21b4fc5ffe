// The console's live view, in Chromium, from an rclpy camera at 640×480 and 30 Hz through `up` on real ROS 2.
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Stack } from "../motion/stack.ts";
import { launchBrowser } from "../support/browser.ts";

const WATCH_MS = 15_000;
const STALLED_VIEWERS = 20;

const stack = await Stack.create(42, { ROBOT_CONTROL_VISION_DETECTOR: "none" }, { camera: true });
await stack.startRobot();
await stack.robot.order({ camera: { rate_hz: 30 } });
await stack.start("up");
const address = new URL("/", stack.url);
const browser = await launchBrowser();
const page = await browser.newPage();
// From the camera's stamp until the picture is drawn. Both are on this machine's clock.
await page.addInitScript(`
  window.delays = [];
  let stampMs;
  const { fetch } = window;
  window.fetch = async (...args) => {
    const response = await fetch(...args);
    stampMs = response.headers.get("x-capture-time") ?? stampMs;
    return response;
  };
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    drawImage.apply(this, args);
    window.delays.push(Date.now() - stampMs);
  };`);
await page.goto(address.href);
await page.locator(".screen:not(.stale)").waitFor();

const residentMb = () =>
  Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${stack.pidOf("up")}/status`, "utf8"))![1]) / 1024);

async function watch() {
  await sleep(3000);
  await page.evaluate("delays.length = 0");
  await sleep(WATCH_MS);
  const delays = ((await page.evaluate("delays")) as number[]).sort((a, b) => a - b);
  const at = (share: number) => delays[Math.floor(share * (delays.length - 1))];
  return {
    "pictures a second": +((1000 * delays.length) / WATCH_MS).toFixed(1),
    "median delay, ms": at(0.5),
    "p95, ms": at(0.95),
    "worst, ms": at(1),
    "server, MB": residentMb(),
  };
}

const rows: Record<string, object> = { Colour: await watch() };
const stalled = Array.from({ length: STALLED_VIEWERS }, () => {
  const socket = connect(Number(address.port), address.hostname).pause();
  socket.write(`GET /console/live HTTP/1.1\r\nHost: ${address.host}\r\n\r\n`);
  return socket;
});
rows[`Colour, beside ${STALLED_VIEWERS} viewers that never read`] = await watch();
rows["The same, later"] = await watch();
for (const socket of stalled) socket.destroy();
await page.getByRole("radio", { name: "Depth" }).check();
rows.Depth = await watch();
console.table(rows);
await browser.close();
await stack.close();
