// How near Approach ends to its stand-off. Arguments: the first seed (1001), and the count (200).
import { startApproachSweep } from "../trips/approach-sweep.ts";
import { quantile, round } from "./support/figures.ts";

const [first = 1001, count = 200] = process.argv.slice(2).map(Number);
const sweep = await startApproachSweep();
const errorsMm: number[] = [];
let [within, contacts] = [0, 0];
for (let seed = first; seed < first + count; seed++) {
  const { code, errorM, saidM, hasTouched, shape, rangeM } = await sweep.run(
    seed % 2 ? "differential" : "holonomic",
    seed,
  );
  if (code === "success") errorsMm.push(1000 * errorM);
  contacts += Number(hasTouched);
  if (code === "success" && Math.abs(errorM) <= 0.03) within++;
  else
    console.log(
      `${seed}, a ${shape} at ${round(rangeM)} m: ${code}, ${round(1000 * errorM)} mm off, and it said ${round(1000 * saidM)}`,
    );
}
await sweep.close();
const [low, middle, high] = [0.05, 0.5, 0.95].map((share) => round(quantile(errorsMm, share)));
console.log(
  `${within} of ${count} within 3 cm, and ${contacts} contacts. Error: ${low} mm at 5%, ${middle} in the middle, ${high} at 95%.`,
);
