/** A 12 megapixel photo fits, and so does the largest frame with its depth in one gRPC message. */
export const MAX_FRAME_SIDE_PX = 4096;

/** Why a picture of this size cannot be a frame, if it cannot. */
export function frameSizeProblem(width: number, height: number): string | undefined {
  if (!(width >= 1 && height >= 1)) return `The picture is ${width}×${height} pixels, which is empty.`;
  if (Math.max(width, height) <= MAX_FRAME_SIDE_PX) return undefined;
  return `The picture is ${width}×${height} pixels, and the limit is ${MAX_FRAME_SIDE_PX} on a side. Use a lower resolution.`;
}
