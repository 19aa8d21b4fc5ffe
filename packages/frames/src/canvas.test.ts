import sharp from "sharp";
import { expect, test } from "vitest";
import { Canvas } from "./canvas.ts";

async function drawn(width: number, height: number, draw: (canvas: Canvas) => void) {
  const jpeg = await sharp({ create: { width, height, channels: 3, background: "black" } })
    .jpeg()
    .toBuffer();
  const canvas = await Canvas.open({ width, height, jpeg });
  draw(canvas);
  const { data, info } = await sharp(await canvas.toJpeg())
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const lit = [...data.keys()].filter((index) => data[index]! > 128);
  const [columns, rows] = [lit.map((index) => index % info.width), lit.map((index) => Math.floor(index / info.width))];
  return {
    count: lit.length,
    bounds: [Math.min(...columns), Math.min(...rows), Math.max(...columns) + 1, Math.max(...rows) + 1],
  };
}

test("a box lies on exactly its pixels, and on their share of a picture that is drawn smaller", async () => {
  const draw = (canvas: Canvas) => canvas.rectangle({ x1: 100, y1: 50, x2: 300, y2: 90 }, [255, 255, 255]);
  expect((await drawn(640, 480, draw)).bounds).toEqual([100, 50, 300, 90]);
  expect((await drawn(3840, 400, draw)).bounds).toEqual([50, 25, 150, 45]);
});

test("markup in a label is drawn as text, a space as nothing, and both stay in the picture", async () => {
  const label = (text: string) => drawn(640, 480, (canvas) => canvas.label(text, { x: 5000, y: -50 }, [0, 0, 0]));
  const { bounds } = await label("<b>&amp;</b>");
  expect(bounds[2]! - bounds[0]!).toBeGreaterThan(100);
  expect((await label("   ")).count).toBe(0);
});
