import { create } from "@bufbuild/protobuf";
import {
  type DepthImage,
  DepthImageSchema,
  type Intrinsics,
  IntrinsicsSchema,
  TransformSchema,
  type Transform as WireTransform,
} from "@robot-control/contracts/common";
import { type Camera, checkedTransform, type Transform, type Vec3 } from "@robot-control/geometry";

export const toWireVector = ([x, y, z]: Vec3): { x: number; y: number; z: number } => ({ x, y, z });

export function toWireTransform({ translation, rotation: [x, y, z, w] }: Transform): WireTransform {
  return create(TransformSchema, { translation: toWireVector(translation), rotation: { x, y, z, w } });
}

/** Undefined if it is unset, or no rigid transform. */
export function fromWireTransform(transform: WireTransform | undefined): Transform | undefined {
  if (!transform?.rotation) return undefined;
  const { x = 0, y = 0, z = 0 } = transform.translation ?? {};
  const { rotation } = transform;
  return checkedTransform([x, y, z], [rotation.x, rotation.y, rotation.z, rotation.w]);
}

export function toWireIntrinsics({ fx, fy, cx, cy, distortion }: Camera): Intrinsics {
  return create(IntrinsicsSchema, { fx, fy, cx, cy, distortion: [...distortion] });
}

export function toWireDepth(values: Uint16Array, scaleM: number): DepthImage {
  return create(DepthImageSchema, {
    data: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
    scaleM,
  });
}

/** Little-endian bytes as numbers. Decoded bytes can start at an odd offset, and are then copied. */
export function asUint16(bytes: Uint8Array): Uint16Array {
  const aligned = bytes.byteOffset % 2 === 0 ? bytes : new Uint8Array(bytes);
  return new Uint16Array(aligned.buffer, aligned.byteOffset, aligned.byteLength >> 1);
}
