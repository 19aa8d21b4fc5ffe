import { createHash } from "node:crypto";
import { readdir, readFile, writeFile } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { fileServer, scratchFolder } from "../testing/file-server.ts";
import { download } from "./download.ts";

const CONTENT = Buffer.from(Uint8Array.from({ length: 100_000 }, (_, at) => (at * at) % 251));
const ABOUT = { bytes: CONTENT.length, sha256: createHash("sha256").update(CONTENT).digest("hex") };

const whole = (response: ServerResponse, from: number) =>
  response.writeHead(from ? 206 : 200).end(CONTENT.subarray(from));

async function setUp(respond: (response: ServerResponse, from: number) => void) {
  const [{ url, offsets }, folder] = [await fileServer(respond), await scratchFolder()];
  const path = join(folder, "weights");
  const isWhole = async () => (await readFile(path)).equals(CONTENT);
  return { offsets, folder, path, isWhole, get: (options = {}) => download({ ...ABOUT, url }, path, options) };
}

describe("a download", () => {
  it("reports its progress, and leaves only the file", async () => {
    const { get, folder, isWhole } = await setUp(whole);
    const progress: number[] = [];
    await get({ onProgress: (bytes: number) => progress.push(bytes) });
    expect([progress.at(-1), await readdir(folder), await isWhole()]).toEqual([CONTENT.length, ["weights"], true]);
  });

  it("says where it was cut off, and goes on from there the next time", async () => {
    let isBack = false;
    const { get, offsets, folder, isWhole } = await setUp((response, from) => {
      if (isBack) whole(response, from);
      else if (from) response.destroy();
      else response.end(CONTENT.subarray(0, 50_000));
    });
    await expect(get()).rejects.toThrow("cut off at 50%");
    expect(await readdir(folder)).toEqual(["weights.partial"]);
    isBack = true;
    await get();
    expect([offsets.at(-1), await isWhole()]).toEqual([50_000, true]);
  });

  it("starts over if the server knows no ranges", async () => {
    const { get, path, isWhole } = await setUp((response) => whole(response, 0));
    await writeFile(`${path}.partial`, CONTENT.subarray(0, 777));
    await get();
    expect(await isWhole()).toBe(true);
  });

  it.each([
    ["other bytes", Buffer.alloc(CONTENT.length)],
    ["too many bytes", Buffer.concat([CONTENT, CONTENT])],
  ])("keeps nothing of %s", async (_, content) => {
    const { get, folder } = await setUp((response) => response.end(content));
    await expect(get()).rejects.toThrow("corrupt");
    expect(await readdir(folder)).toEqual([]);
  });

  it.each<[string, (response: ServerResponse) => void, object]>([
    ["HTTP 403", (response) => response.writeHead(403).end(), {}],
    ["a web page", (response) => response.writeHead(200, { "content-type": "text/html" }).end("Log in"), {}],
    ["no data for 0.1 s", () => {}, { stallMs: 100 }],
  ])("names the cause: %s", async (cause, respond, options) => {
    await expect((await setUp(respond)).get(options)).rejects.toThrow(cause);
  });

  it("can run twice at once", async () => {
    const { get, isWhole } = await setUp(whole);
    await Promise.all([get(), get(), get()]);
    expect(await isWhole()).toBe(true);
  });
});
