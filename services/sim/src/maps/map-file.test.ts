import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SettingsError } from "@robot-control/config";
import { yawOf } from "@robot-control/geometry";
import { PNG } from "pngjs";
import { expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { readMapFile } from "./map-file.ts";

const SHADES = [0, 50, 100, 150, 205, 255];
const pgm = (header: string, bytes: number[] = []) => Buffer.concat([Buffer.from(header), Buffer.from(bytes)]);
const PGM = pgm("P5\n# by a test\n3 2\n255\n", SHADES);

function png(alpha = 255): Buffer {
  const data = Buffer.from(SHADES.flatMap((shade, at) => [shade, shade, shade, at === 0 ? alpha : 255]));
  return PNG.sync.write(Object.assign(new PNG({ width: 3, height: 2 }), { data }));
}

function read(fields: object | string, image = PGM) {
  const folder = mkdtempSync(join(tmpdir(), "map-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "the image"), image);
  const defaults = {
    image: "the image",
    resolution: 0.1,
    origin: [1, -2, 0.5],
    occupied_thresh: 0.65,
    free_thresh: 0.196,
  };
  writeFileSync(join(folder, "map.yaml"), typeof fields === "string" ? fields : stringify({ ...defaults, ...fields }));
  return readMapFile(join(folder, "map.yaml"));
}

it.each([
  ["binary PGM", PGM],
  ["plain PGM", pgm(`P2 3 2 255\n# 1 2\n${SHADES.join(" ")}\n`)],
  [
    "16-bit PGM",
    pgm(
      "P5 3 2 65535\n",
      SHADES.flatMap((shade) => [shade, shade]),
    ),
  ],
  ["PNG", png()],
])("reads a %s from its bottom row up", (_, image) => {
  const { info, data } = read({}, image);
  expect([...data]).toEqual([-1, -1, 0, 100, 100, -1]);
  expect(info).toMatchObject({ width: 3, height: 2, resolution: 0.1, origin: { position: { x: 1, y: -2 } } });
  const { x, y, z, w } = info.origin.orientation;
  expect(yawOf([x, y, z, w])).toBeCloseTo(0.5);
});

it.each([
  [{ negate: 1 }, [-1, 100, 100, 0, -1, -1]],
  [{ free_thresh: 0.25, occupied_thresh: 0.6 }, [-1, 0, 0, 100, 100, 100]],
  [{ mode: "scale" }, [48, 0, 0, 100, 100, 91]],
  [{ mode: "Raw" }, [-1, -1, -1, 0, 50, 100]],
])("honours %o", (fields, cells) => expect([...read(fields).data]).toEqual(cells));

it("takes what is not opaque for unknown", () => expect(read({ mode: "scale" }, png(9)).data[3]).toBe(-1));

const hugePng = png();
hugePng.writeUInt32BE(2 ** 30, 16);

it.each<[object | string, Buffer, RegExp]>([
  ["", PGM, /describes no map.*map_saver/],
  ["image: [", PGM, /not valid YAML/],
  [{ resolution: undefined }, PGM, /resolution is missing. Set it to the side of a cell/],
  [{ resolution: 0 }, PGM, /resolution is 0. Set it to the side of a cell/],
  [{ origin: [1, 2] }, PGM, /origin is \[1,2\]. Set it to three numbers/],
  [{ mode: "grey" }, PGM, /mode is "grey". Set it to trinary, scale or raw/],
  [{ free_thresh: 0.9 }, PGM, /not below occupied_thresh/],
  [{ image: "gone.pgm" }, PGM, /gone.pgm.*no such file.*correct `image`/],
  [{}, pgm("GIF89a"), /neither a PGM nor a PNG. Save/],
  [{}, PGM.subarray(0, -2), /ends after 4 of 6 pixels/],
  [{}, pgm("P5 0 0 255\n"), /no pixels/],
  [{}, pgm("P5 9000 9000 255\n"), /9000 × 9000.*25 million. Crop/],
  [{}, hugePng, /25 million. Crop/],
  [{}, png().subarray(0, 40), /damaged PNG/],
])("refuses bad file %#, with the cause and the cure", (fields, image, message) => {
  expect(() => read(fields, image as typeof PGM)).toThrow(message);
  expect(() => read(fields, image as typeof PGM)).toThrow(SettingsError);
});
