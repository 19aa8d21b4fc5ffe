/** Short of all the way, since the palest thing in view may really be cream, or pale wood. */
const STRENGTH = 0.7;

/** Takes out most of the light's own colour, judged by the brightest pixels that are nearly neutral. */
export function whiteBalanced(rgb: Uint8Array): Uint8Array {
  const totals = [1e-9, 1e-9, 1e-9];
  for (let at = 0; at < rgb.length; at += 3 * 5) {
    const most = Math.max(rgb[at]!, rgb[at + 1]!, rgb[at + 2]!);
    const least = Math.min(rgb[at]!, rgb[at + 1]!, rgb[at + 2]!);
    if (least < 0.65 * most) continue;
    const weight = (least / 255) ** 6;
    for (let channel = 0; channel < 3; channel++) totals[channel]! += weight * rgb[at + channel]!;
  }
  const balanced = new Uint8Array(rgb.length);
  totals.forEach((total, channel) => {
    const gain = ((totals[0]! + totals[1]! + totals[2]!) / 3 / total) ** STRENGTH;
    for (let at = channel; at < rgb.length; at += 3) balanced[at] = Math.min(255, rgb[at]! * gain + 0.5);
  });
  return balanced;
}
