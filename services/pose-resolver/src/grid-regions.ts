/**
 * The connected regions of a grid, as lists of indices.
 * @param isMember Whether a cell belongs to any region.
 * @param areJoined Whether two members that share a side belong to the same one.
 */
export function gridRegions(
  width: number,
  height: number,
  isMember: (index: number) => boolean,
  areJoined: (a: number, b: number) => boolean = () => true,
): number[][] {
  const isTaken = new Uint8Array(width * height);
  const regions: number[][] = [];
  const visit = (region: number[], from: number, to: number): void => {
    if (isTaken[to] || !isMember(to) || !areJoined(from, to)) return;
    isTaken[to] = 1;
    region.push(to);
  };
  for (let start = 0; start < isTaken.length; start++) {
    if (isTaken[start] || !isMember(start)) continue;
    isTaken[start] = 1;
    const region = [start];
    for (let next = 0; next < region.length; next++) {
      const index = region[next]!;
      const column = index % width;
      if (column > 0) visit(region, index, index - 1);
      if (column < width - 1) visit(region, index, index + 1);
      if (index >= width) visit(region, index, index - width);
      if (index + width < isTaken.length) visit(region, index, index + width);
    }
    regions.push(region);
  }
  return regions;
}
