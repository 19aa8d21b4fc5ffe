import { mkdir, writeFile } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { settingsWith } from "@robot-control/config";
import { afterEach, describe, expect, it, vi } from "vitest";
import { DETR, FULL_DETECTOR, folderOf } from "../store/catalogue.ts";
import { fileServer, scratchFolder } from "../testing/file-server.ts";
import { CALL, expectWithin, vision } from "../testing/harness.ts";
import { render } from "../testing/rendered.ts";
import { fetchDetector } from "./detector.ts";

const DETR_ID = DETR.id;

const { frame, boxOf } = await render();

async function hub(respond: (response: ServerResponse, from: number) => void) {
  const server = await fileServer(respond);
  vi.stubEnv("HF_ENDPOINT", server.url);
  vi.stubEnv("XDG_CACHE_HOME", await scratchFolder());
  return server;
}

async function expectAnswerWithout(settings: object, state: string) {
  const { client, locate } = await vision(settings);
  await expect.poll(async () => (await client.getStatus({}, CALL)).detectorState).toContain(state);
  const { match, note } = await locate(frame, "yellow block on the table");
  expectWithin(match?.box, boxOf("yellow block"), 6);
  expect(note).toContain(state);
}

afterEach(() => vi.unstubAllEnvs());

describe("with no detector to be had, vision answers and says what is missing", () => {
  it.each<[string, (response: ServerResponse, from: number) => void]>([
    ["HTTP 403", (response) => response.writeHead(403).end()],
    ["cut off at 1%", (response, from) => (from ? response.destroy() : response.end(Buffer.alloc(2e6)))],
    ["downloading, 1%", (response) => response.write(Buffer.alloc(2e6))],
  ])("when the download says: %s", async (state, respond) => {
    await hub(respond);
    await expectAnswerWithout({ detector: DETR_ID }, state);
  });

  it("when there is no network", async () => {
    await hub((response) => response.destroy());
    await expectAnswerWithout({ detector: FULL_DETECTOR }, "Check the network or HF_ENDPOINT");
  });

  it("when the cached file is corrupt, and tries to replace it", async () => {
    const { offsets } = await hub((response) => response.writeHead(500).end());
    await mkdir(folderOf(DETR), { recursive: true });
    await writeFile(join(folderOf(DETR), "model.safetensors"), "junk");
    await expectAnswerWithout({ detector: DETR_ID }, "HTTP 500");
    expect(offsets).toEqual([0]);
  });

  it("when a folder or a YOLO file holds something else", async () => {
    const folder = await scratchFolder();
    await writeFile(join(folder, "model.safetensors"), "junk");
    await expectAnswerWithout({ detector: folder }, `is not that of ${DETR_ID}`);
    await expectAnswerWithout({ yolo_model_path: join(folder, "model.safetensors") }, "yolo export format=onnx");
  });
});

it("fetches the model only for settings that use it", async () => {
  const { offsets, url } = await hub((response) => response.writeHead(404).end());
  await fetchDetector(settingsWith({ vision: { detector: "none" } }));
  await fetchDetector(settingsWith({ vision: { base_url: url } }));
  expect(offsets).toEqual([]);
  await expect(fetchDetector(settingsWith())).rejects.toThrow(
    `${FULL_DETECTOR} is missing: its download failed (HTTP 404`,
  );
});
