import { readFile } from "node:fs/promises";
import { z } from "zod";

const number = z.number();

/** Other keys, such as a data set's labels, are dropped here, so the product cannot read them. */
const frameJsonSchema = z.object({
  color: z.string().nullish(),
  width: z.int().positive().nullish(),
  height: z.int().positive().nullish(),
  fx: number.nullish(),
  fy: number.nullish(),
  cx: number.nullish(),
  cy: number.nullish(),
  distortion: z.array(number).max(8).nullish(),
  depth_scale_m: number.positive().lt(1).nullish(),
  base_from_camera: z
    .object({ translation: z.tuple([number, number, number]), rotation: z.tuple([number, number, number, number]) })
    .nullish(),
});

export type FrameJson = z.infer<typeof frameJsonSchema>;

export async function readFrameJson(path: string): Promise<FrameJson> {
  const text = new TextDecoder().decode(await readFile(path));
  try {
    return frameJsonSchema.parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new Error(`${path} must be UTF-8 JSON that describes the camera, and is not:\n${cause}`);
  }
}
