import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

/** A field's id and its value. A number is written as a whole one, and `{ float }` as a float. */
export type Field = [number, number | string | Uint8Array | { float: number }];

/** One protobuf message. ONNX's own schema is large, and a graph needs only a dozen of its fields. */
export function message(...fields: Field[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const [id, value] of fields) {
    if (typeof value === "number") writer.tag(id, WireType.Varint).int64(value);
    else if (typeof value === "string") writer.tag(id, WireType.LengthDelimited).string(value);
    else if ("float" in value) writer.tag(id, WireType.Bit32).float(value.float);
    else writer.tag(id, WireType.LengthDelimited).bytes(value);
  }
  return writer.finish();
}

/** The ids of onnx.proto's TensorProto.DataType. */
export const DATA_TYPES = { F32: 1, U8: 2, I8: 3, I64: 7 };
export type DataType = keyof typeof DATA_TYPES;

/** A graph's input or output. A side that has a name may be of any size. */
export function valueInfo(name: string, type: DataType, dims?: (number | string)[]): Uint8Array {
  const sides = dims?.map((size): Field => [1, message([typeof size === "number" ? 1 : 2, size])]);
  const shape: Field[] = sides ? [[2, message(...sides)]] : [];
  return message([1, name], [2, message([1, message([1, DATA_TYPES[type]], ...shape)])]);
}
