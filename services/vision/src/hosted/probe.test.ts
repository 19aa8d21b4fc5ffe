import { FailureCode, Relation } from "@robot-control/contracts/common";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { type Asked, endpoint, NUMBERS, never, seen } from "../testing/endpoint.ts";
import { CALL, expectWithin, photo, vision } from "../testing/harness.ts";

const FRAMES = await Promise.all([photo(640, 480), photo(1280, 720), photo(480, 640)]);
const { frame, red } = FRAMES[0];

const look = ({ jpeg, prompt }: Asked) => seen(jpeg, prompt.includes("blue") ? "blue" : "red");
const answering = (convention: keyof typeof NUMBERS) => async (asked: Asked) =>
  JSON.stringify({ bbox_2d: NUMBERS[convention](await look(asked)) });

describe("a model whose name says nothing", () => {
  it.each(Object.keys(NUMBERS) as (keyof typeof NUMBERS)[])(
    "is probed once, when it answers in %s",
    async (convention) => {
      const { base_url, requests } = await endpoint(answering(convention));
      const { locate } = await vision({ base_url, model: "qwen-vl-max" });
      const answers = await Promise.all(FRAMES.map(({ frame }) => locate(frame, "red thing")));
      for (const [index, { match }] of answers.entries()) expectWithin(match?.box, FRAMES[index]!.red, 2);
      expect(requests).toHaveLength(2 + FRAMES.length);
    },
  );

  it("is asked for pixels, if it is no good at thousandths", async () => {
    const { base_url } = await endpoint((asked) =>
      asked.prompt.includes("pixels") ? answering("pixels")(asked) : "[100, 100, 400, 400]",
    );
    expectWithin(
      (await (await vision({ base_url, model: "kimi-k2.5" })).locate(frame, "red thing")).match?.box,
      red,
      2,
    );
  });

  it("gets the labelled grid, if it sees but gives no coordinates", async () => {
    const { base_url } = await endpoint(async (asked) => {
      if (asked.prompt.includes("What colour")) {
        const { r, g, b } = (await sharp(asked.jpeg).stats()).dominant;
        return r > 2 * g && b > r ? "Purple." : "Grey.";
      }
      if (!asked.prompt.includes("CELL")) return "It is toward the right.";
      const { x1, y1, x2, y2 } = await look(asked);
      const size = asked.prompt.includes("top_left") ? 30 : 20;
      const cell = (x: number, y: number) =>
        String.fromCharCode(65 + Math.floor((x - 28) / size)) + (1 + Math.floor((y - 28) / size));
      return JSON.stringify(
        size === 30
          ? { top_left: cell(x1, y1), bottom_right: cell(x2 - 1, y2 - 1) }
          : { cell: cell((x1 + x2) / 2, (y1 + y2) / 2) },
      );
    });
    const { locate, client } = await vision({ base_url, model: "small-model" });
    expect((await locate(frame, "red thing")).match?.box).toMatchObject({ x1: 390, y1: 90, x2: 570, y2: 270 });
    const { placement } = await client.interpretPlacement({ frame, query: "where the red paint is" }, CALL);
    expect(placement).toMatchObject({ relation: Relation.AT_PIXEL, pixel: { x: 470, y: 170 } });
  });

  it("is refused a cell that the grid lacks", async () => {
    const { base_url } = await endpoint(() => '{"top_left": "B2", "bottom_right": "Z40"}');
    const { failure } = await (await vision({ base_url, model: "m", convention: "grid" })).locate(frame, "cup");
    expect(failure?.reason).toContain("Z40");
  });

  it("is caught making up boxes when a gateway drops the picture, and is probed again once it is mended", async () => {
    let isMended = false;
    const { base_url } = await endpoint((asked) => (isMended ? answering("xy_1000")(asked) : "[250, 250, 750, 750]"));
    const { locate } = await vision({ base_url, model: "openai/qwen-vl-max" });
    const { failure } = await locate(frame, "red thing");
    expect(failure).toMatchObject({
      code: FailureCode.MODEL_ERROR,
      reason: expect.stringContaining("picture did not reach"),
    });
    isMended = true;
    expectWithin((await locate(frame, "red thing")).match?.box, red, 2);
  });

  it("is still probed for one caller when another cancels", async () => {
    const { base_url, requests } = await endpoint((asked, count) =>
      count === 1 ? never() : answering("yx_1000")(asked),
    );
    const { client, locate } = await vision({ base_url, model: "mystery" });
    const cancel = new AbortController();
    const first = client.locate({ frame, query: "red thing" }, { ...CALL, signal: cancel.signal });
    await expect.poll(() => requests.length).toBe(1);
    const second = locate(frame, "red thing");
    cancel.abort();
    await expect(first).rejects.toThrow();
    expectWithin((await second).match?.box, red, 2);
  });
});
