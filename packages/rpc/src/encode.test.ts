import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { FindPlaceRequestSchema } from "@robot-control/contracts/pose";
import fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "./encode.ts";

test("a message means the same as protobuf-es's own encoding, whatever the size of its byte fields", () => {
  const bytes = fc.tuple(fc.constantFrom(0, 5, 16_383, 16_384, 300_000), fc.string({ minLength: 1 }));
  fc.assert(
    fc.property(bytes, fc.option(bytes, { nil: undefined }), fc.nat(4000), (jpeg, depth, width) => {
      const frame = {
        width,
        jpeg: Buffer.alloc(...jpeg),
        depth: depth && { data: Buffer.alloc(...depth), scaleM: 0.001 },
      };
      const message = create(FindPlaceRequestSchema, { frame, placement: { anchors: [{ x2: 3 }] }, objectRadiusM: 1 });
      const expected = toBinary(FindPlaceRequestSchema, message);
      const encoded = encode(FindPlaceRequestSchema, message);
      expect(encoded.length).toBe(expected.length);
      expect(
        Buffer.compare(toBinary(FindPlaceRequestSchema, fromBinary(FindPlaceRequestSchema, encoded)), expected),
      ).toBe(0);
    }),
  );
});
