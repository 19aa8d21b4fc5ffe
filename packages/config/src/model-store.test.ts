import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { ModelStore, NotSavedError } from "./model-store.ts";
import { settingsWith } from "./settings.ts";

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), "model-store-"));
  return () => rmSync(dir, { recursive: true });
});
const present = settingsWith({ vision: { base_url: "https://a.example/v1?key=secret", api_key: "key-for-a" } });
const typed = { mode: "Hybrid", base_url: "https://a.example/v1/", model: "m" };
const accept = (): void => {};

test("a key is never shown, and stays only with its address", () => {
  const store = new ModelStore(dir);
  expect(JSON.stringify(store.show(present))).not.toMatch(/secret|key-for-a/);
  expect(store.resolve(present, typed).vision.api_key).toBe("key-for-a");
  expect(store.resolve(present, { ...typed, api_key: "" }).vision.api_key).toBeUndefined();
  expect(store.resolve(present, { ...typed, base_url: "https://b.example/v1" }).vision.api_key).toBeUndefined();
});

test("the four values are saved in format 1", () => {
  new ModelStore(dir).save(present, typed, accept);
  expect(JSON.parse(readFileSync(join(dir, "vision-model.json"), "utf8"))).toEqual({
    format: 1,
    vision: { ...typed, base_url: present.vision.base_url, api_key: "key-for-a" },
  });
});

test("a choice that fails its check, or is locked, is not saved", () => {
  const store = new ModelStore(dir);
  expect(() => store.save(present, typed, () => expect.fail("It cannot work."))).toThrow("It cannot work.");
  vi.stubEnv("ROBOT_CONTROL_VISION_MODEL", "other");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(() => store.save(present, typed, accept)).toThrow("ROBOT_CONTROL_VISION_MODEL is set");
  expect(readdirSync(dir)).toEqual([]);
});

test("a folder that cannot be written is told apart from a bad choice", () => {
  writeFileSync(join(dir, "file"), "");
  expect(() => new ModelStore(join(dir, "file")).save(present, typed, accept)).toThrow(NotSavedError);
});
