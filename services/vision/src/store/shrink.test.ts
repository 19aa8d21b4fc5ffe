import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { seededRandom } from "@robot-control/geometry";
import { expect, it } from "vitest";
import { headerOf, Safetensors } from "../onnx/safetensors.ts";
import { scratchFolder } from "../testing/file-server.ts";
import { scaleOf, shrink } from "./shrink.ts";

const [LAYER, TOKENS, BIAS] = ["text.layers.0.mlp.fc1.weight", "text.token_embedding.weight", "text.bias"];
const [ROWS, WIDTH] = [300, 8];
const random = seededRandom(1);
const values = Float32Array.from({ length: ROWS * WIDTH }, (_, at) => (random() - 0.5) * (1 + (at >> 3)));

async function published() {
  const folder = await scratchFolder();
  const size = values.byteLength;
  const entries = [LAYER, TOKENS, BIAS].map((name, at) => [
    name,
    { dtype: "F32", shape: [ROWS, WIDTH], data_offsets: [at * size, (at + 1) * size] },
  ]);
  const data = Buffer.from(values.buffer);
  await writeFile(join(folder, "from"), Buffer.concat([headerOf(Object.fromEntries(entries), {}), data, data, data]));
  return { folder, from: join(folder, "from"), to: join(folder, "to") };
}

it("keeps each weight to within half a step, and the small tensors exactly", async () => {
  const { from, to } = await published();
  await shrink(from, to);
  const shrunk = await Safetensors.open(to);
  expect(shrunk.metadata).toEqual({ format: "1" });
  expect(new Float32Array(await shrunk.read(BIAS))).toEqual(values);
  for (const name of [LAYER, TOKENS]) {
    const [steps, scales] = [
      new Int8Array(await shrunk.read(name)),
      new Float32Array(await shrunk.read(scaleOf(name))),
    ];
    const errors = values.map((value, at) => {
      const [row, column] = [Math.floor(at / WIDTH), at % WIDTH];
      return Math.abs(steps[name === LAYER ? column * ROWS + row : at] - value / scales[row]);
    });
    expect(Math.max(...errors)).toBeLessThan(0.501);
    expect(Math.max(...steps)).toBe(name === LAYER ? 63 : 127);
  }
  await shrunk.close();
});

it("leaves no finished file when it is stopped", async () => {
  const { folder, from, to } = await published();
  await expect(shrink(from, to, AbortSignal.abort())).rejects.toThrow("aborted");
  expect(await readdir(folder)).not.toContain("to");
});
