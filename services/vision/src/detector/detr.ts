import { readFile } from "node:fs/promises";
import type { Picture } from "@robot-control/frames";
import { wholePixels } from "@robot-control/geometry";
import sharp from "sharp";
import { type OnnxOptions, openOnnx } from "../onnx/session.ts";
import type { ClassModel, Detection } from "./model.ts";

const GRAPH = new URL("../../model/detr-resnet-50.onnx", import.meta.url);

/** COCO's classes, by their id. The blank ids were never labelled, so the model never learnt them. */
const CLASS_BY_ID = `
, person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant, , stop sign,
parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe, , backpack, umbrella, ,
, handbag, tie, suitcase, frisbee, skis, snowboard, sports ball, kite, baseball bat, baseball glove, skateboard,
surfboard, tennis racket, bottle, , wine glass, cup, fork, knife, spoon, bowl, banana, apple, sandwich, orange,
broccoli, carrot, hot dog, pizza, donut, cake, chair, couch, potted plant, bed, , dining table, , , toilet, ,
tv, laptop, mouse, remote, keyboard, cell phone, microwave, oven, toaster, sink, refrigerator, , book, clock,
vase, scissors, teddy bear, hair drier, toothbrush`
  .split(",")
  .map((name) => name.trim());

/** The time goes with the pixels. Its publisher uses 800 × 1066, which is nearly three times as many. */
const INPUT_PIXELS = 640 * 480;
const LEAST_SCORE = 0.02;

/** `folder` holds the publisher's model.safetensors, already checked. */
export async function openDetr(folder: string, options: OnnxOptions): Promise<ClassModel> {
  const session = await openOnnx({ cpu: await readFile(GRAPH) }, folder, options);

  async function detect(picture: Picture): Promise<Detection[]> {
    const zoom = Math.sqrt(INPUT_PIXELS / (picture.width * picture.height));
    const side = (pixels: number): number => Math.min(1333, Math.max(32, Math.round(pixels * zoom)));
    const [width, height] = [side(picture.width), side(picture.height)];
    const data = await sharp(picture.jpeg).resize(width, height, { fit: "fill" }).removeAlpha().raw().toBuffer();
    const [allScores, boxes] = await session.run({ data, dims: [1, height, width, 3] });
    const [slots = 0, stride = 0] = allScores!.dims;
    return Array.from({ length: slots }, (_, slot): Detection => {
      const [x = 0, y = 0, wide = 0, high = 0] = boxes!.data.subarray(4 * slot, 4 * slot + 4);
      const box = {
        x1: (x - wide / 2) * picture.width,
        y1: (y - high / 2) * picture.height,
        x2: (x + wide / 2) * picture.width,
        y2: (y + high / 2) * picture.height,
      };
      const scores = CLASS_BY_ID.map((name, id) => [name, allScores!.data[slot * stride + id]!] as const);
      return {
        box: wholePixels(box, picture),
        scores: new Map(scores.filter(([name, score]) => name && score >= LEAST_SCORE)),
      };
    }).filter(({ scores }) => scores.size > 0);
  }

  return { classes: CLASS_BY_ID.filter(Boolean), device: session.device, detect, close: session.close };
}
