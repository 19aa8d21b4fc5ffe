// These check the reading of a file. `npm run bench -- vision-yolo` compares a trained one with ultralytics.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { settingsWith } from "@robot-control/config";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../testing/file-server.ts";
import { CALL, photo, vision } from "../testing/harness.ts";
import { fixedYolo } from "../testing/onnx.ts";

const { frame } = await photo();
const names = `{0: 'Red_Widget', 1: "o'ring"}`;

async function fileOf(rows: number[][], metadata: Record<string, string> = { names }): Promise<string> {
  const path = join(await scratchFolder(), "best.onnx");
  await writeFile(path, fixedYolo(rows, metadata));
  return path;
}

// At 320 px the frame is halved, and has 40 rows of padding above it. The second box repeats the first.
const ANCHORS = [
  [100, 101, 250],
  [140, 140, 200],
  [40, 40, 20],
  [60, 60, 20],
  [0.9, 0.8, 0.1],
  [0.1, 0.1, 0.2],
];
const FINISHED = [
  [80, 110, 120, 170, 0.9, 0],
  [240, 190, 260, 210, 0.2, 1],
];

describe("a user's YOLO file", () => {
  it.each([
    ["[1, 4 + classes, N]", ANCHORS],
    ["[1, N, 6]", FINISHED],
  ])("names things by its own classes, in the layout %s", async (_, rows) => {
    const { locate, client } = await vision({ yolo_model_path: await fileOf(rows) });
    const answer = await locate(frame, "the red widget");
    expect(answer).toMatchObject({
      match: { box: { x1: 160, y1: 140, x2: 240, y2: 260 } },
      otherMatches: [],
      note: "",
    });
    expect(await client.getStatus({}, CALL)).toMatchObject({ detectorState: "ready", device: "cpu" });
  });

  it.each<[number[][], Record<string, string>, string]>([
    [ANCHORS, {}, "no class names"],
    [ANCHORS, { names, task: "segment" }, 'task is "segment"'],
    [ANCHORS.slice(1), { names }, "its output is [1, 5, 3]"],
  ])("says what is wrong with file %#", async (rows, metadata, cause) => {
    const { locate } = await vision({ yolo_model_path: await fileOf(rows, metadata) });
    expect((await locate(frame, "widget")).note).toContain(cause);
  });

  it("says so when CUDA is demanded and is not there", async () => {
    const { locate } = await vision({ yolo_model_path: await fileOf(FINISHED), device: "cuda" });
    expect((await locate(frame, "widget")).note).toContain("CUDA cannot be used");
  });

  it("can be swapped for another while the service runs", async () => {
    const { locate, service } = await vision({ yolo_model_path: await fileOf(FINISHED) });
    expect((await locate(frame, "gadget")).match).toBeUndefined();
    await service.reconfigure(
      settingsWith({ vision: { yolo_model_path: await fileOf(FINISHED, { names: "{0: 'gadget'}" }) } }),
    );
    expect((await locate(frame, "gadget")).match).toBeDefined();
  });
});
