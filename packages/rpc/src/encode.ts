import { create, type DescMessage, type Message, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

const BULK_BYTES = 16 * 1024;

type Fields = Record<string, unknown>;

const isBulk = (value: unknown): value is Uint8Array => value instanceof Uint8Array && value.length >= BULK_BYTES;

/** The message's encoding in pieces, with its large byte fields as they are. Undefined if it has none. */
function piecesOf(schema: DescMessage, message: Fields): Uint8Array[] | undefined {
  const rest = { ...message };
  const pieces: Uint8Array[] = [];
  for (const field of schema.fields) {
    const value = message[field.localName];
    const isNested = field.fieldKind === "message" && value instanceof Object;
    const body = isNested ? piecesOf(field.message, value as Fields) : isBulk(value) && [value];
    if (!body) continue;
    const length = body.reduce((sum, piece) => sum + piece.length, 0);
    pieces.push(new BinaryWriter().tag(field.number, WireType.LengthDelimited).uint32(length).finish(), ...body);
    rest[field.localName] = isNested ? undefined : new Uint8Array();
  }
  return pieces.length > 0 ? [toBinary(schema, rest as Message), ...pieces] : undefined;
}

/** protobuf-es copies a field once for each message that it lies in, which is three times for depth. This copies once. */
export function encode(schema: DescMessage, value: object): Buffer {
  const message = create(schema, value as Message);
  return Buffer.concat(piecesOf(schema, message) ?? [toBinary(schema, message)]);
}
