/**
 * The connected regions of a grid's set cells, as lists of indices.
 * @param areJoined Whether two set cells that share a side belong to the same region. By default they do.
 */
export function gridRegions(
  width: number,
  isSet: Uint8Array,
  areJoined?: (a: number, b: number) => boolean,
): number[][] {
  const isLeft = isSet.slice();
  const regions: number[][] = [];
  for (let start = isLeft.indexOf(1); start >= 0; start = isLeft.indexOf(1, start)) {
    isLeft[start] = 0;
    const region = [start];
    for (let next = 0; next < region.length; next++) {
      const from = region[next]!;
      const column = from % width;
      for (let way = column === 0 ? 1 : 0; way < (column === width - 1 ? 3 : 4); way++) {
        const to = from + (way === 0 ? -1 : way === 1 ? -width : way === 2 ? width : 1);
        if (to < 0 || to >= isLeft.length || !isLeft[to] || (areJoined && !areJoined(from, to))) continue;
        isLeft[to] = 0;
        region.push(to);
      }
    }
    regions.push(region);
  }
  return regions;
}
