/** Columns x1 to x2 - 1 of rows y1 to y2 - 1. */
export interface Box {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

export interface Size {
  width: number;
  height: number;
}

export const boxArea = (box: Box): number => Math.max(0, box.x2 - box.x1) * Math.max(0, box.y2 - box.y1);

export const boxCentre = (box: Box): { x: number; y: number } => ({
  x: (box.x1 + box.x2) / 2,
  y: (box.y1 + box.y2) / 2,
});

export const sharedArea = (a: Box, b: Box): number =>
  boxArea({ x1: Math.max(a.x1, b.x1), y1: Math.max(a.y1, b.y1), x2: Math.min(a.x2, b.x2), y2: Math.min(a.y2, b.y2) });

/** Intersection over union. */
export function iou(a: Box, b: Box): number {
  const shared = sharedArea(a, b);
  return shared && shared / (boxArea(a) + boxArea(b) - shared);
}

/** The share of `inner` that lies within `outer`. */
export const shareInside = (inner: Box, outer: Box): number => sharedArea(inner, outer) / (boxArea(inner) || 1);

/** The nearest box of whole pixels that lies in the image and is not empty. */
export function wholePixels(box: Box, { width, height }: Size): Box {
  const within = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, Math.round(value)));
  const x1 = within(box.x1, 0, width - 1);
  const y1 = within(box.y1, 0, height - 1);
  return { x1, y1, x2: within(box.x2, x1 + 1, width), y2: within(box.y2, y1 + 1, height) };
}
