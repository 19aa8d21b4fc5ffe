import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadSettings } from "@robot-control/config";
import { readFrame } from "@robot-control/frames";
import { expect, test } from "vitest";
import { endpoint, NUMBERS, seen } from "../../services/vision/src/testing/endpoint.ts";
import { scratchFolder } from "../support/cli.ts";
import { describeInChromium, useConsole } from "./console-page.ts";

describeInChromium("the console's panels", () => {
  const open = useConsole();

  test("the camera shows colour and depth, and is not read once it is off", async () => {
    const { page, panel, requests } = await open();
    const blockPixel = () =>
      page.evaluate(() => [...document.querySelector("canvas")!.getContext("2d")!.getImageData(290, 200, 1, 1).data]);
    await expect
      .poll(async () =>
        blockPixel()
          .then(([red, , blue]) => red! - blue!)
          .catch(() => 0),
      )
      .toBeGreaterThan(100);
    await panel("Camera").getByRole("radio", { name: "Depth" }).check();
    // At 0.9 m the scale is magenta.
    await expect.poll(async () => blockPixel().then(([, green, blue]) => blue! - green!)).toBeGreaterThan(20);
    await panel("Camera").getByRole("radio", { name: "Off" }).check();
    await sleep(500);
    const before = requests.length;
    await expect.poll(() => requests.length).toBeGreaterThan(before + 5);
    expect(requests.slice(before).filter((url) => url.includes("/live"))).toEqual([]);
  });

  test("asking and driving show in the answer, the view from above and the health", async () => {
    const { suite, page, panel, button } = await open();
    await page.getByLabel("Query").fill("yellow block");
    await button("Find").click();
    await expect.poll(() => panel("Ask").textContent()).toMatch(/Box\(27\d, 17\d\).*Distance0\.9/);
    expect(
      await page.getByAltText("The answer to: yellow block").evaluate((image: HTMLImageElement) => image.naturalWidth),
    ).toBe(640);

    await page.getByRole("radio", { name: "Find a place" }).check();
    await page.getByLabel("Query").fill("between the thingamajig and the doohickey");
    await button("Find").click();
    await panel("Ask").getByRole("listitem").filter({ hasText: "yellow" }).getByRole("button").click();
    await expect.poll(() => panel("Ask").textContent()).toContain("Keep anchor_id");
    await panel("Ask").getByRole("listitem").filter({ hasText: "green" }).getByRole("button").click();
    await expect.poll(() => panel("Ask").textContent()).toContain("z 0.140 m");

    await page.getByLabel("Query").fill("left of the thingamajig");
    await button("Find").click();
    await panel("Ask").getByRole("listitem").filter({ hasText: "yellow" }).getByRole("button").click();
    await expect.poll(() => panel("Ask").textContent()).toContain("z 0.140 m");

    await button("Forward").click();
    await expect.poll(() => panel("From above").textContent()).toContain("x 0.20 m");
    expect(suite.sim.truePose().x).toBeCloseTo(0.2, 1.5);
    const [robot, place, reach, path] = await Promise.all(
      [".footprint", ".place", ".reach", ".path"].map((part) => page.locator(`.map ${part}`).boundingBox()),
    );
    const middle = (box: typeof robot) => ({ x: box!.x + box!.width / 2, y: box!.y + box!.height / 2 });
    expect(middle(place).y).toBeLessThan(middle(reach).y);
    expect(middle(place).x).toBeLessThan(middle(robot).x);
    expect(middle(reach).y).toBeLessThan(middle(robot).y);
    expect(middle(path).y).toBeGreaterThan(middle(robot).y);
    expect((await page.locator(".map .scan").getAttribute("d"))!.split("M").length).toBeGreaterThan(200);

    await expect.poll(() => panel("Health").getByText("ok", { exact: true }).count()).toBe(10);
    suite.facade.peers.pose.dial("127.0.0.1:1");
    await expect.poll(() => panel("Health").getByRole("row", { name: "pose-resolver" }).textContent()).toMatch(/down$/);
  });

  test("the timeline shows another client's call, keeps its HTML as text, and saves its frame", async () => {
    const { suite, page, panel, button } = await open();
    const query = `<img src=x onerror=alert(1)><script>alert(2)</script>"'&lt; yellow block`;
    await suite.call("GetBbox", { query });
    await panel("Calls").getByText(query).click();
    await expect
      .poll(() =>
        page.getByAltText("What the caller was shown").evaluate((image: HTMLImageElement) => image.naturalWidth),
      )
      .toBe(640);
    expect(await panel("Calls").getByRole("table").textContent()).toMatch(/camera\d.*vision\d.*picture\d/);
    expect(JSON.parse((await page.locator("pre").textContent())!)).toMatchObject({
      arguments: { query },
      result: suite.calls[0]!.result,
    });

    await page.getByLabel("Query").fill(query);
    await button("Find").click();
    await page.getByAltText(`The answer to: ${query}`).waitFor();
    expect(await page.locator('img[src="x"], body script').count()).toBe(0);

    await button("Save frame").click();
    const folder = (await panel("Calls").locator("code").textContent())!.split("--frames ")[1]!;
    expect(Buffer.compare((await readFrame(folder)).depth!.data, suite.calls[0]!.frame!.depth!.data)).toBe(0);
  });

  test("a model is tested, saved whole, used at once and after a restart, and its key goes nowhere else", async () => {
    const dir = scratchFolder();
    const { suite, page, panel, button } = await open({ state: { dir } });
    const bodies: Promise<string>[] = [];
    page.on("response", (response) => response.url().includes("/live") || bodies.push(response.text().catch(() => "")));
    const reader = async ({ jpeg, prompt }: { jpeg: Buffer; prompt: string }) =>
      JSON.stringify({ bbox_2d: NUMBERS.xy_1000(await seen(jpeg, prompt.includes("blue") ? "blue" : "red")) });
    const [first, second] = [await endpoint(reader), await endpoint(reader)];
    const form = panel("Vision model");
    const outcome = () => form.getByRole("status").textContent();
    const key = "sk-console-secret-123";
    const saved = join(dir, "vision-model.json");

    await form.getByLabel("Provider").selectOption("OpenRouter");
    expect(await form.getByLabel("Address").inputValue()).toBe("https://openrouter.ai/api/v1");
    await form.getByRole("radio", { name: "Only online" }).check();
    await form.getByLabel("Address").fill(first.base_url);
    await form.getByLabel("Key").fill(key);
    await button("Save").click();
    await expect.poll(outcome).toContain("needs vision.model");
    expect(() => statSync(saved)).toThrow();
    expect((await suite.call("GetStatus")).vision.mode).toBe("Local");

    await form.getByLabel("Model").fill("qwen3-vl-plus");
    await button("Test").click();
    await expect.poll(outcome).toContain("gives its boxes as xy_1000");
    await button("Save").click();
    await expect.poll(outcome).toContain("Saved");
    first.requests.length = 0;
    expect(await suite.call("GetBbox", { query: "red block" })).toMatchObject({ execution_result: "success" });
    expect(first.requests[0]!.headers.authorization).toBe(`Bearer ${key}`);
    expect(statSync(saved).mode & 0o777).toBe(0o600);
    expect(loadSettings({ env: { ROBOT_CONTROL_STATE_DIR: dir } }).settings.vision).toMatchObject({
      mode: "OnlyOnline",
      model: "qwen3-vl-plus",
      api_key: key,
    });

    await page.reload();
    await expect.poll(() => form.getByLabel("Key").getAttribute("placeholder")).toContain("Saved");
    await form.getByLabel("Address").fill(second.base_url);
    await button("Test").click();
    await expect.poll(outcome).toContain("gives its boxes");
    await button("Save").click();
    await expect.poll(outcome).toContain("Saved");
    await suite.call("GetBbox", { query: "red block" });
    expect(new Set(second.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
    expect([...(await Promise.all(bodies)), readFileSync(saved, "utf8")].join()).not.toContain(key);
  });
});
