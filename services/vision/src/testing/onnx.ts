import { type Field, message, valueInfo } from "../onnx/protobuf.ts";

const FLOAT = 1;

/** An ONNX file with a YOLO's 320 × 320 input and metadata, whose output is always these rows. Field ids: onnx.proto. */
export function fixedYolo(rows: number[][], metadata: Record<string, string>): Uint8Array {
  const dims = [1, rows.length, rows[0]!.length];
  const data = new Uint8Array(Float32Array.from(rows.flat()).buffer);
  const fixed = message(...dims.map((size): Field => [1, size]), [2, FLOAT], [8, "fixed"], [9, data]);
  const graph = message(
    [1, message([1, "fixed"], [2, "output0"], [4, "Identity"])],
    [2, "yolo"],
    [5, fixed],
    [11, valueInfo("images", "F32", [1, 3, 320, 320])],
    [12, valueInfo("output0", "F32", dims)],
  );
  const properties = Object.entries({ imgsz: "[320, 320]", ...metadata }).map(
    ([key, value]): Field => [14, message([1, key], [2, value])],
  );
  return message([1, 8], [7, graph], [8, message([2, 17])], ...properties);
}
