import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fileServer } from "../../services/vision/src/testing/file-server.ts";
import { ROBOT_CONTROL, runCli, scratchFolder } from "../support/cli.ts";
import { describeNeeding } from "../support/needs.ts";

function cacheWithABrokenDownload() {
  const cache = scratchFolder();
  const folder = join(cache, "robot-control/models/google/owlvit-base-patch32");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "model.safetensors.partial"), Buffer.alloc(3e6));
  return { folder, env: { XDG_CACHE_HOME: cache } };
}

it("lists each detector with its state and sizes", async () => {
  const { stdout } = await runCli(["models", "--json"], cacheWithABrokenDownload().env);
  expect(JSON.parse(stdout).detectors).toMatchObject([
    { name: "owlvit-siglip2", state: "incomplete", download_mb: 2119, disk_mb: 562 },
    { name: "owlvit", state: "incomplete", download_mb: 614, disk_mb: 169 },
    { name: "facebook/detr-resnet-50", state: "not downloaded" },
  ]);
});

it("removes a detector's files, unless the chosen one needs them", async () => {
  const { folder, env } = cacheWithABrokenDownload();
  await runCli(["models", "remove", "owlvit"], { ...env, ROBOT_CONTROL_VISION_DETECTOR: "owlvit-siglip2" });
  expect(existsSync(folder)).toBe(true);
  expect((await runCli(["models", "remove", "owlvit"], env)).stdout).toContain("Freed 3 MB.");
  expect(existsSync(folder)).toBe(false);
});

it.each([
  ["yolo", "Name one of owlvit-siglip2, owlvit, facebook/detr-resnet-50."],
  ["owlvit", "Check the network or HF_ENDPOINT"],
])("says why it cannot download %s", async (name, cure) => {
  const { url } = await fileServer((response) => response.writeHead(503).end());
  const { status, stderr } = await runCli(["models", "download", name], {
    XDG_CACHE_HOME: scratchFolder(),
    HF_ENDPOINT: url,
  });
  expect([Boolean(status), stderr]).toEqual([true, expect.stringContaining(cure)]);
});

const describeIsolated = describeNeeding(
  Boolean(process.env.ROBOT_TEST_ISOLATED),
  "This mounts a small disk. Run npm test on Linux where `unshare` works.",
);

describeIsolated("on a disk with too little room", () => {
  it("downloads nothing, and says how much it needs", () => {
    const script = 'mount -t tmpfs -o size=50m none "$XDG_CACHE_HOME" && "$0" "$1" models download owlvit-siglip2';
    const { stderr } = spawnSync("unshare", ["--mount", "sh", "-c", script, process.execPath, ROBOT_CONTROL], {
      env: { ...process.env, XDG_CACHE_HOME: scratchFolder() },
      encoding: "utf8",
    });
    expect(stderr).toMatch(/the disk has 52 MB free, and the download takes 2263 MB. Free some room/);
  });
});
