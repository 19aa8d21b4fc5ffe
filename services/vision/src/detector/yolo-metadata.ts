import { BinaryReader } from "@bufbuild/protobuf/wire";
import type { Size } from "@robot-control/geometry";

export interface YoloMetadata extends Size {
  classes: string[];
}

/** ModelProto.metadata_props, in onnx.proto. ONNX Runtime's Node binding does not hand these out. */
const METADATA_FIELD = 14;
const HOW_TO_EXPORT = "Export a detection model with `yolo export format=onnx`";

function fieldsOf(message: Uint8Array, number: number): Uint8Array[] {
  const reader = new BinaryReader(message);
  const values: Uint8Array[] = [];
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag();
    if (field === number) values.push(reader.bytes());
    else reader.skip(type, field);
  }
  return values;
}

function propertiesOf(model: Uint8Array): Map<string, string> {
  const text = (entry: Uint8Array, field: number): string => new TextDecoder().decode(fieldsOf(entry, field)[0]);
  try {
    return new Map(fieldsOf(model, METADATA_FIELD).map((entry) => [text(entry, 1), text(entry, 2)]));
  } catch {
    throw new Error(`it is not an ONNX file. ${HOW_TO_EXPORT}`);
  }
}

/** Reads what Ultralytics writes into its exports. The values are Python literals. */
export function readYoloMetadata(model: Uint8Array): YoloMetadata {
  const properties = propertiesOf(model);
  const task = properties.get("task") ?? "detect";
  if (task !== "detect") throw new Error(`its task is "${task}". ${HOW_TO_EXPORT}`);
  const classes = [...(properties.get("names") ?? "").matchAll(/\d+["']?:\s*(?:'([^']*)'|"([^"]*)")/g)].map((match) =>
    (match[1] ?? match[2]!)
      .toLowerCase()
      .replaceAll(/[\s_-]+/g, " ")
      .trim(),
  );
  if (!classes.length) throw new Error(`it holds no class names. ${HOW_TO_EXPORT}`);
  const [height = 640, width = height] = (properties.get("imgsz")?.match(/\d+/g) ?? []).map(Number);
  return { classes, width, height };
}
