// The only code that reads labels. It sends the service frames and phrases, and nothing else.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type { Box } from "@robot-control/geometry";
import { z } from "zod";

/** A frame, and what to ask of it. */
export interface LabelledFrame {
  name: string;
  path: string;
  /** Any of a phrase's boxes is right. With none, the thing is absent. */
  phrases: { phrase: string; boxes: Box[] }[];
}

const box = z
  .tuple([z.number(), z.number(), z.number(), z.number()])
  .refine(([x1, y1, x2, y2]) => x2 > x1 && y2 > y1, "expected [x1, y1, x2, y2], with x2 > x1 and y2 > y1")
  .transform(([x1, y1, x2, y2]): Box => ({ x1, y1, x2, y2 }));
const phrase = z.string().trim().min(1).max(500);

const frameLabels = z.object({
  phrases: z.array(z.object({ phrase, box: box.nullable() })).nullish(),
  objects: z.array(z.object({ label_id: z.int(), box })).nullish(),
  model_labelled: z
    .array(z.object({ phrase: phrase.optional(), label_id: z.int().optional(), approx_box: box.optional() }))
    .nullish(),
});
const photoLabels = z.object({
  images: z.array(z.object({ file: z.string(), objects: z.array(z.object({ name: phrase, box })) })),
});

async function readLabels<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema>> {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new Error(`${path} cannot be read as labels (see docs/vision-evaluation.md):\n${cause}`);
  }
}

async function readFrameFolder(path: string): Promise<LabelledFrame> {
  const file = join(path, "frame.json");
  const { phrases, objects, model_labelled } = await readLabels(file, frameLabels);
  const own = (phrases ?? []).map(({ phrase, box }) => ({ phrase, boxes: box ? [box] : [] }));
  const byLabel = (model_labelled ?? []).flatMap(({ phrase, label_id, approx_box }) => {
    const box = approx_box ?? objects?.find((object) => object.label_id === label_id)?.box;
    if (phrase && !box) throw new Error(`${file}: "${phrase}" has no approx_box, and no object has its label_id.`);
    return phrase && box ? [{ phrase, boxes: [box] }] : [];
  });
  return { name: basename(resolve(path)), path, phrases: [...own, ...byLabel] };
}

async function readPhotos(folder: string): Promise<LabelledFrame[]> {
  const { images } = await readLabels(join(folder, "labels.json"), photoLabels);
  return images.map(({ file, objects }) => ({
    name: file,
    path: join(folder, file),
    phrases: [...new Set(objects.map(({ name }) => name))].map((phrase) => ({
      phrase,
      boxes: objects.filter(({ name }) => name === phrase).map((object) => object.box),
    })),
  }));
}

async function readFolder(folder: string): Promise<LabelledFrame[]> {
  if (existsSync(join(folder, "frame.json"))) return [await readFrameFolder(folder)];
  if (existsSync(join(folder, "labels.json"))) return readPhotos(folder);
  const entries = await readdir(folder).catch(() => {
    throw new Error(`${folder} is no folder. Name one that holds labelled frames.`);
  });
  const paths = entries.sort().map((name) => join(folder, name));
  return Promise.all(paths.filter((path) => existsSync(join(path, "frame.json"))).map(readFrameFolder));
}

/** Reads frame folders, folders of them, or folders of photos. `absentFile` adds phrases that name nothing. */
export async function readCases(folders: string[], absentFile?: string): Promise<LabelledFrame[]> {
  const frames = (await Promise.all(folders.map(readFolder))).flat();
  const absent = absentFile ? await readLabels(absentFile, z.record(z.string(), z.array(phrase))) : {};
  for (const { name, phrases } of frames)
    phrases.push(...(absent[name] ?? []).map((phrase) => ({ phrase, boxes: [] })));
  const labelled = frames.filter(({ phrases }) => phrases.length);
  if (labelled.length) return labelled;
  throw new Error(
    `${folders.join(", ")} holds no labelled frames. Add "phrases" to a frame.json, as docs/vision-evaluation.md shows.`,
  );
}
