import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { settingsWith, silentLogger } from "@robot-control/config";
import { writeFrameFolder } from "@robot-control/frames";
import { describe, expect, it } from "vitest";
import { endpoint } from "../testing/endpoint.ts";
import { scratchFolder } from "../testing/file-server.ts";
import { render } from "../testing/rendered.ts";
import { evaluate } from "./evaluate.ts";
import { formatEvaluation } from "./report.ts";

const { frame, boxOf } = await render();
const yellow = Object.values(boxOf("yellow block"));

async function run(phrases: unknown, vision: object = { detector: "none" }) {
  const folder = await scratchFolder();
  await writeFrameFolder(join(folder, "one"), frame);
  const file = join(folder, "one", "frame.json");
  await writeFile(file, `\uFEFF${JSON.stringify({ ...JSON.parse(await readFile(file, "utf8")), phrases })}`);
  return evaluate({ settings: settingsWith({ vision }), log: silentLogger, folders: [folder] });
}

describe("an evaluation", () => {
  it("counts right, wrong and offered boxes, and absent things", async () => {
    const evaluation = await run([
      { phrase: "yellow block", box: yellow },
      { phrase: "red block", box: yellow },
      { phrase: "yellow duck", box: yellow },
      { phrase: "blue block", box: null },
      { phrase: "green ball", box: null },
    ]);
    expect(evaluation.trials.map(({ outcome, offered }) => [outcome, offered])).toEqual([
      ["right", true],
      ["wrong", false],
      ["unsure", true],
      ["not_found", false],
      ["wrong", false],
    ]);
    expect(formatEvaluation(evaluation)).toMatch(
      /given or offered +2 +66.7%.*given a box +1 +50.0%.*first query on a frame/s,
    );
  });

  it("reports a hosted model's fault", async () => {
    const { base_url } = await endpoint(() => ({ status: 401, body: "" }));
    const evaluation = await run([{ phrase: "block", box: yellow }], { base_url, model: "qwen3-vl" });
    expect(formatEvaluation(evaluation)).toMatch(/^OnlyOnline, qwen3-vl\n.*refused the key/s);
  });

  it("names what is wrong with the labels", async () => {
    await expect(run([{ phrase: "block", box: [9, 9, 5, 5] }])).rejects.toThrow(/frame.json cannot be read.*x2 > x1/s);
    await expect(run([])).rejects.toThrow("holds no labelled frames");
  });
});
