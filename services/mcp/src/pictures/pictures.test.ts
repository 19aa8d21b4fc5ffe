import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { settingsWith, silentLogger } from "@robot-control/config";
import sharp from "sharp";
import { afterEach, beforeEach, expect, test } from "vitest";
import { greyFrame } from "../testing/scripted-robot.ts";
import { Pictures } from "./pictures.ts";

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), "pictures-"));
});
afterEach(() => rmSync(dir, { recursive: true, force: true }));

const open = (pictures: object) => Pictures.open(settingsWith({ pictures: { dir, ...pictures } }), silentLogger);
const bytes = Uint8Array.of(1, 2, 3);

test("only the newest pictures stay, across a restart, and other files are left alone", async () => {
  writeFileSync(join(dir, "holiday.jpg"), "");
  const paths: string[] = [];
  for (const _run of [1, 2]) {
    const pictures = await open({ max_count: 3 });
    for (let count = 0; count < 4; count++) paths.push((await pictures.show("image", bytes)).path!);
  }
  const expected = [...paths.slice(-3).map((path) => basename(path)), "holiday.jpg"];
  await expect.poll(() => readdirSync(dir).sort()).toEqual(expected.sort());
});

test("a folder that was deleted is made again, and one that cannot be costs only the path", async () => {
  const pictures = await open({});
  rmSync(dir, { recursive: true });
  expect(readFileSync((await pictures.show("image", bytes)).path!)).toEqual(Buffer.from(bytes));
  rmSync(dir, { recursive: true });
  writeFileSync(dir, "");
  expect(await pictures.show("image", bytes)).toEqual({ path: undefined, jpeg: bytes });
});

test("the latest of each kind is kept as a PNG under the vendor's names", async () => {
  const latest_dir = join(dir, "cache");
  const pictures = await open({ latest_dir });
  for (const grey of [10, 100, 200]) await pictures.show("image", (await greyFrame(grey)).jpeg);
  for (const kind of ["verify_image", "place_verify_image"] as const)
    await pictures.show(kind, (await greyFrame()).jpeg);
  await pictures.close();

  const names = ["image.png", "image_point_selected.png", "place_verify_image.png", "verify_image.png"];
  expect(readdirSync(latest_dir).sort()).toEqual(names);
  const image = sharp(join(latest_dir, "image.png"));
  expect((await image.metadata()).format).toBe("png");
  expect((await image.stats()).channels[0]!.mean).toBeCloseTo(200, 0);
});
