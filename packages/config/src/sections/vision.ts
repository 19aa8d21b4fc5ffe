import { z } from "zod";
import { path, secret } from "../fields.ts";

export const vision = z.strictObject({
  mode: z
    .enum(["Local", "Hybrid", "OnlyOnline"])
    .default("Local")
    .describe("Who answers. The default becomes `OnlyOnline` once `base_url` is set."),
  base_url: z
    .url({ protocol: /^https?$/, error: "expected a URL that starts with http:// or https://" })
    .optional()
    .describe("An OpenAI-compatible endpoint."),
  api_key: secret().optional().describe("That endpoint's key."),
  model: z.string().min(1).optional().describe("The hosted model's name."),
  yolo_model_path: path().optional().describe("Your own YOLO model, as an ONNX file."),
  detector: z
    .string()
    .min(1)
    .default("facebook/detr-resnet-50")
    .describe("The detector that names things; or a folder that holds it; or `none`."),
});
