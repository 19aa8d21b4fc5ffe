import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync } from "node:fs";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";

export interface Fingerprint {
  bytes: number;
  sha256: string;
}

export interface RemoteFile extends Fingerprint {
  url: string;
}

export interface DownloadOptions {
  signal?: AbortSignal | undefined;
  onProgress?: (bytes: number) => void;
  /** How long the server may stay silent. */
  stallMs?: number;
}

const ATTEMPTS = 3;

export async function isIntact(path: string, { bytes, sha256 }: Fingerprint): Promise<boolean> {
  if ((await sizeOf(path)) !== bytes) return false;
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return hash.digest("hex") === sha256;
}

export const sizeOf = async (path: string): Promise<number> => (await stat(path).catch(() => undefined))?.size ?? 0;

/**
 * Leaves a file at `path` only if it is whole and right. What a broken download got is kept, and the next resumes it.
 * Two processes may do this at once, as both write the same bytes at the same offsets.
 */
export async function download(file: RemoteFile, path: string, options: DownloadOptions = {}): Promise<void> {
  const partial = `${path}.partial`;
  await mkdir(dirname(path), { recursive: true });
  for (let attempt = 1; ; attempt++) {
    const before = await sizeOf(partial);
    try {
      if (before < file.bytes) await fetchRest(file, partial, before, options);
      break;
    } catch (error) {
      const { message, cause } = error as Error;
      const after = await sizeOf(partial);
      if (after > before && attempt < ATTEMPTS && !options.signal?.aborted) continue;
      const where = after ? `was cut off at ${Math.floor((100 * after) / file.bytes)}%` : "failed";
      throw new Error(`its download ${where} (${(cause as Error | undefined)?.message || message})`);
    }
  }
  try {
    if (!(await isIntact(partial, file))) throw new Error("its download was corrupt (wrong SHA-256), and was deleted");
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    if (!existsSync(path) || !(await isIntact(path, file))) throw error;
  }
}

async function fetchRest(file: RemoteFile, partial: string, from: number, options: DownloadOptions): Promise<void> {
  const { signal, onProgress, stallMs = 15_000 } = options;
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error(`no data for ${stallMs / 1000} s`)), stallMs);
  const handle = await open(partial, constants.O_WRONLY | constants.O_CREAT);
  try {
    const response = await fetch(file.url, {
      headers: from ? { range: `bytes=${from}-` } : {},
      signal: AbortSignal.any(signal ? [signal, stall.signal] : [stall.signal]),
    });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status} from ${new URL(file.url).host}`);
    let offset = response.status === 206 ? from : 0;
    // Such as a Wi-Fi login page, which must not become the start of the file.
    if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("the server sent a web page");
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      const { bytesWritten } = await handle.write(chunk, 0, chunk.length, offset);
      if (bytesWritten < chunk.length) throw new Error("ENOSPC: no space left on device");
      offset += chunk.length;
      if (offset > file.bytes) return;
      timer.refresh();
      onProgress?.(offset);
    }
    if (offset < file.bytes) throw new Error("the server sent too little");
  } finally {
    clearTimeout(timer);
    stall.abort();
    await handle.close();
  }
}
