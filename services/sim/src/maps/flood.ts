/** Takes each open cell that is joined by sides to the first: marks it shut, and lists it. */
export function flood(isOpen: Uint8Array, columns: number, first: number, list: Int32Array): Int32Array {
  let count = 0;
  const take = (cell: number): void => {
    if (!isOpen[cell]) return;
    isOpen[cell] = 0;
    list[count++] = cell;
  };
  take(first);
  for (let at = 0; at < count; at++) {
    const cell = list[at]!;
    if (cell % columns > 0) take(cell - 1);
    if (cell % columns < columns - 1) take(cell + 1);
    if (cell >= columns) take(cell - columns);
    if (cell + columns < isOpen.length) take(cell + columns);
  }
  return list.subarray(0, count);
}
