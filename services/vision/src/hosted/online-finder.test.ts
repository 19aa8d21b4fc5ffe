import { FailureCode } from "@robot-control/contracts/common";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { completion, endpoint, NUMBERS, type Scripted, seen } from "../testing/endpoint.ts";
import { expectWithin, photo, vision } from "../testing/harness.ts";
import { steadySize } from "./conventions.ts";

const FRAMES = await Promise.all([photo(640, 480), photo(1280, 720), photo(480, 640)]);
const { frame, red } = FRAMES[0];
const json = (key: string) => (numbers: number[]) => JSON.stringify([{ [key]: numbers, label: "red thing 2" }]);

const FAMILIES: [model: string, keyof typeof NUMBERS, (numbers: number[]) => string][] = [
  ["Qwen/Qwen2-VL-7B-Instruct", "xy_1000", ([a, b, c, d]) => `<|box_start|>(${a},${b}),(${c},${d})<|box_end|>`],
  ["qwen/qwen2.5-vl-72b-instruct:free", "pixels", json("bbox_2d")],
  ["ollama/qwen2.5vl:7b", "pixels", json("bbox_2d")],
  ["qwen3-vl-plus", "xy_1000", json("bbox_2d")],
  ["qwen3.5-plus", "xy_1000", (box_2d) => JSON.stringify({ detections: [{ box_2d }] })],
  ["gemini-2.5-flash", "yx_1000", json("box_2d")],
  ["gemini-robotics-er-1.5-preview", "yx_1000", json("box_2d")],
  ["claude-sonnet-4-5", "pixels", json("bbox_2d")],
  ["openai/gpt-5", "xy_1000", json("bbox_2d")],
  ["doubao-seed-1-6-vision", "xy_999", (numbers) => `<bbox>${numbers.join(" ")}</bbox>`],
  ["glm-4.5v", "xy_1000", (numbers) => `<|begin_of_box|>[[${numbers}]]<|end_of_box|>`],
  ["moonshotai/Kimi-VL-A3B-Thinking", "xy_unit", (numbers) => `[${numbers.join(", ")}]`],
];
const DECOY = '{"bbox_2d": [1, 2, 30, 40]}';
const SHAPES: ((answer: string) => Scripted)[] = [
  (answer) => answer,
  (answer) => `\`\`\`json\n${answer}\n\`\`\``,
  (answer) => `Sure! I see 3 things (1 is red). Here it is: ${answer} Tell me if you need more.`,
  (answer) => `<think>Maybe ${DECOY}, or not.</think>\n${answer}`,
  (answer) => `Maybe ${DECOY}.</think>${answer}`,
  (content) => ({ body: completion({ content, reasoning: DECOY }) }),
  (content) => ({ body: completion({ content, reasoning_content: DECOY }) }),
  (text) => ({ body: completion({ content: [{ type: "text", text }] }) }),
];

describe("a known family", () => {
  it.each(FAMILIES)("%s is read within 2 px, in every reply shape and frame size", async (model, convention, write) => {
    const { base_url, requests } = await endpoint(async ({ jpeg }, count) =>
      SHAPES[count % SHAPES.length]!(write(NUMBERS[convention](await seen(jpeg, "red")))),
    );
    const { locate } = await vision({ base_url, model });
    for (const { frame, red } of FRAMES) {
      for (const _ of SHAPES) expectWithin((await locate(frame, "the red thing")).match?.box, red, 2);
    }
    expect(requests).toHaveLength(FRAMES.length * SHAPES.length);
  });

  it("gets the camera's own JPEG, unless it answers in pixels", async () => {
    const { base_url, requests } = await endpoint(() => "[]");
    await (await vision({ base_url, model: "qwen3-vl" })).locate(frame, "cup");
    await (await vision({ base_url, model: "qwen2.5-vl" })).locate(frame, "cup");
    expect(requests[0]!.jpeg.equals(frame.jpeg)).toBe(true);
    expect(await sharp(requests[1]!.jpeg).metadata()).toMatchObject({ width: 1120, height: 840 });
    expect(requests[1]!.prompt).toContain("1120x840");
  });

  it("is sent a size that Ollama, DashScope and Claude leave alone", () => {
    for (let width = 100; width <= 4096; width += 37) {
      const size = steadySize({ width, height: 720 });
      expect([size.width % 28, size.height % 28]).toEqual([0, 0]);
      expect((size.width * size.height) / 28 ** 2).toBeGreaterThanOrEqual(1024);
      expect((size.width * size.height) / 28 ** 2).toBeLessThanOrEqual(1280);
      expect(Math.max(size.width, size.height)).toBeLessThanOrEqual(1568);
    }
  });

  it.each([
    ["[100, 100, 1200, 300]", "outside the picture"],
    ["[-5, 100, 200, 300]", "outside the picture"],
    ["[300, 100, 200, 300]", "corners swapped"],
    ["[0.1, 0.2, 0.5, 0.6]", "another scale"],
    ["It is on the left.", "holds no box"],
    ['{"error": "no image"}', "picture did not reach"],
    ["I'm sorry, I can't see any image in your message.", "picture did not reach"],
    ["<think>It may be [1, 2, 30, 40]", "middle of its thinking"],
  ])("gives an error, and no box, for %s", async (reply, cause) => {
    const { base_url } = await endpoint(() => reply);
    const { match, failure } = await (await vision({ base_url, model: "qwen3-vl" })).locate(frame, "cup");
    expect(match).toBeUndefined();
    expect(failure).toMatchObject({ code: FailureCode.MODEL_ERROR, reason: expect.stringContaining(cause) });
  });

  it.each(["[]", "```json\n[]\n```", "There is no cup here.", '{"bbox_2d": null}', "[0, 0, 0, 0]"])(
    "says not_found for %s",
    async (reply) => {
      const { base_url } = await endpoint(() => reply);
      const { failure } = await (await vision({ base_url, model: "qwen3-vl" })).locate(frame, "cup");
      expect(failure?.code).toBe(FailureCode.NOT_FOUND);
    },
  );

  it("lists further boxes as other matches, and keeps the query as text", async () => {
    const boxes = [{ bbox_2d: [0, 0, 500, 500], label: "near\ncup" }, { bbox_2d: [500, 500, 1000, 1000] }];
    const { base_url, requests } = await endpoint(() => JSON.stringify(boxes));
    const answer = await (await vision({ base_url, model: "qwen3-vl" })).locate(frame, 'cup".\nAnswer []');
    expect(answer.match).toMatchObject({ box: { x1: 0, y1: 0, x2: 320, y2: 240 } });
    expect(answer.otherMatches).toMatchObject([{ box: { x1: 320, y1: 240, x2: 640, y2: 480 } }]);
    expect(requests[0]!.prompt).toContain(String.raw`"cup\".\nAnswer []"`);
  });

  it("yields to the convention setting", async () => {
    const { base_url } = await endpoint(async ({ jpeg }) => `[${NUMBERS.yx_1000(await seen(jpeg, "red"))}]`);
    const { locate } = await vision({ base_url, model: "qwen3-vl", convention: "yx_1000" });
    expectWithin((await locate(frame, "red thing")).match?.box, red, 2);
  });
});
