import { join } from "node:path";
import type { Logger, Settings } from "@robot-control/config";
import { toJpeg } from "@robot-control/frames";
import sharp from "sharp";
import { LatestPictures } from "./latest-pictures.ts";
import { PictureFolder, type PictureKind } from "./picture-folder.ts";
import { PixelThread } from "./pixel-thread.ts";

/** As base64 this is 880 KB, which leaves room for the rest of a result under 1 MB. */
const MAX_SENT_BYTES = 660_000;

export interface ShownPicture {
  /** Unset if the file could not be written. */
  path: string | undefined;
  /** Small enough to be sent. */
  jpeg: Uint8Array;
}

async function smallEnough(jpeg: Uint8Array): Promise<Uint8Array> {
  let sent = jpeg;
  for (let side = 1920; sent.byteLength > MAX_SENT_BYTES; side = Math.round(side * 0.7)) {
    sent = await toJpeg(sharp(jpeg).resize(side, side, { fit: "inside", withoutEnlargement: true }));
  }
  return sent;
}

/** Where a result's picture goes: to its own file, to the vendor's names, and into the result. */
export class Pictures {
  readonly pixels = new PixelThread();

  private constructor(
    private readonly folder: PictureFolder,
    private readonly latest: LatestPictures | undefined,
    private readonly log: Logger,
  ) {}

  static async open({ pictures, state }: Settings, log: Logger): Promise<Pictures> {
    const folder = await PictureFolder.open(pictures.dir ?? join(state.dir, "pictures"), pictures.max_count);
    return new Pictures(folder, pictures.latest_dir ? new LatestPictures(pictures.latest_dir, log) : undefined, log);
  }

  async show(kind: PictureKind, jpeg: Uint8Array): Promise<ShownPicture> {
    const saving = this.folder.save(kind, jpeg).catch(({ message }: Error) => {
      this.log.warn(`Cannot save a picture, so the result names no file. Check pictures.dir. ${message}`);
      return undefined;
    });
    const [path, sent] = await Promise.all([saving, smallEnough(jpeg)]);
    this.latest?.offer(kind, jpeg);
    return { path, jpeg: sent };
  }

  async close(): Promise<void> {
    await Promise.all([this.latest?.settled(), this.pixels.close()]);
  }
}
