import { cellsInBox, connectedGroups, heightOfCell, Outline, showsInBox } from "@robot-control/depth";
import { type Box, bestFirst, boxArea } from "@robot-control/geometry";
import type { Scene } from "./scene.ts";
import type { Surface } from "./surfaces.ts";

/** How far around the box to look, to see which parts go on beyond it, as a share of its size. */
const MARGIN = 0.25;
/** A smaller share of a box or a mask is stray readings, and the thing itself is flat or gave no depth. */
const MIN_FILL = 0.08;

/** The connected parts that these cells make, once all that lies on one of the surfaces is taken away. */
function partsAbove(scene: Scene, cells: readonly number[], surfaces: readonly Surface[]): number[][] {
  const { cloud } = scene;
  const { points, depthM } = cloud;
  const isOff = new Uint8Array(depthM.length);
  for (const cell of cells) {
    if (!depthM[cell]) continue;
    const x = points[3 * cell]!;
    const y = points[3 * cell + 1]!;
    const toleranceM = 1.3 * scene.flatnessAt(x, y, points[3 * cell + 2]!);
    const isOn = ({ plane, outline }: Surface): boolean =>
      Math.abs(heightOfCell(plane, cloud, cell)) < toleranceM && outline.distanceTo(x, y) < 4 * toleranceM;
    isOff[cell] = surfaces.some(isOn) ? 0 : 1;
  }
  // Neighbours on a face that is seen at 15° lie about four times their spacing apart.
  const stepPerMetre = 0.009 + 3 * cloud.cellM;
  return connectedGroups(
    cloud,
    isOff,
    1,
    (a, b) => Math.abs(depthM[a]! - depthM[b]!) < 0.003 + stepPerMetre * depthM[a]!,
  );
}

/** Holes and steps in depth cut a thing into pieces, which lie close together. */
function withPiecesNear({ cloud }: Scene, main: number[], pieces: number[][]): number[] {
  const outline = Outline.around(cloud, main);
  const maxGapM = 0.02 + outline.radiusM;
  const isClose = (cell: number): boolean =>
    outline.distanceTo(cloud.points[3 * cell]!, cloud.points[3 * cell + 1]!) < maxGapM;
  return main.concat(...pieces.filter((piece) => piece.length > 2 && piece.every(isClose)));
}

/**
 * The cells of the connected part that fits a box best: a wall behind, or a thing in front, goes on beyond it.
 * @param others The surfaces that are no part of the thing.
 */
export function cellsOfBoxed(scene: Scene, box: Box, others: readonly Surface[]): number[] | undefined {
  const { cloud } = scene;
  const [padX, padY] = [Math.ceil(MARGIN * (box.x2 - box.x1)), Math.ceil(MARGIN * (box.y2 - box.y1))];
  const window = {
    x1: Math.max(0, box.x1 - padX),
    y1: Math.max(0, box.y1 - padY),
    x2: box.x2 + padX,
    y2: box.y2 + padY,
  };
  const parts = partsAbove(scene, cellsInBox(cloud, window), others).map((part) => {
    const cells = part.filter((cell) => showsInBox(cloud, cell, box));
    return { cells, ownShare: cells.length / part.length };
  });
  const [best, ...rest] = bestFirst(parts, ({ cells, ownShare }) => cells.length * ownShare ** 3);
  if (!best?.cells.length) return undefined;
  const pieces = rest.filter(({ ownShare }) => ownShare > 0.9).map(({ cells }) => cells);
  const cells = withPiecesNear(scene, best.cells, pieces);
  return cells.length * cloud.step ** 2 >= MIN_FILL * boxArea(box) ? cells : undefined;
}

/** A mask's cells, less those where it spills onto a surface, or onto what is far behind the thing. */
export function cellsOfMasked(scene: Scene, masked: number[], others: readonly Surface[]): number[] | undefined {
  const [largest, ...rest] = bestFirst(partsAbove(scene, masked, others), ({ length }) => length);
  if (!largest) return undefined;
  const cells = withPiecesNear(scene, largest, rest);
  return cells.length >= MIN_FILL * masked.length ? cells : undefined;
}
