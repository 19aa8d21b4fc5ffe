import { cross, dot, minus, scaled, type Vec3 } from "@robot-control/geometry";

/** The least-squares fit of a·x + b·y + c·z + d = target, to which circles and spheres both reduce. */
export class FourUnknowns {
  #count = 0;
  /** The sums of x, y, z and the target, and then of their products, row by row. */
  readonly #sums = new Float64Array(13);

  add(x: number, y: number, z: number, target: number): void {
    const sums = this.#sums;
    this.#count++;
    sums[0]! += x;
    sums[1]! += y;
    sums[2]! += z;
    sums[3]! += target;
    sums[4]! += x * x;
    sums[5]! += x * y;
    sums[6]! += x * z;
    sums[7]! += y * y;
    sums[8]! += y * z;
    sums[9]! += z * z;
    sums[10]! += x * target;
    sums[11]! += y * target;
    sums[12]! += z * target;
  }

  /** Not finite if the rows leave it open. */
  solve(): [a: number, b: number, c: number, d: number] {
    const means = (x: number, y: number, z: number): Vec3 =>
      scaled([this.#sums[x]!, this.#sums[y]!, this.#sums[z]!], 1 / this.#count);
    const [middle, target] = [means(0, 1, 2), this.#sums[3]! / this.#count];
    const first = minus(means(4, 5, 6), scaled(middle, middle[0]));
    const second = minus(means(5, 7, 8), scaled(middle, middle[1]));
    const third = minus(means(6, 8, 9), scaled(middle, middle[2]));
    const wanted = scaled(minus(means(10, 11, 12), scaled(middle, target)), 1 / dot(first, cross(second, third)));
    const slopes: Vec3 = [
      dot(wanted, cross(second, third)),
      dot(wanted, cross(third, first)),
      dot(wanted, cross(first, second)),
    ];
    return [...slopes, target - dot(slopes, middle)];
  }
}
