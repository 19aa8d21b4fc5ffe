import type { ShapeName } from "@robot-control/depth";

export type SurfaceName = "floor" | "raised";

/** What a noun means to the checks that there are. With none of these fields, nothing can check it. */
export interface Noun {
  /** A detector's names for it. */
  classes?: string[];
  /** A shape that is proof enough. */
  shape?: ShapeName;
  /** Shapes that such a thing may have, which prove nothing alone. */
  looks?: ShapeName[];
  /** The longest side that such a thing has. */
  longestM?: number;
  surface?: SurfaceName;
  /** "Thing": true of whatever stands apart. */
  anything?: boolean;
}

const each = (words: string, noun: Noun): [string, Noun][] => words.split(/,\s*/).map((word) => [word, noun]);
const called = (name: string, words: string, noun: Noun = {}): [string, Noun][] =>
  each(`${name}, ${words}`, { classes: [name], ...noun });

const NOUNS = new Map<string, Noun>([
  ...each("thing, object, item, one, something, anything", { anything: true }),
  ...each("box, carton, crate, cuboid, package, parcel, 盒子, 箱子", { shape: "box" }),
  ...each("block, brick, cube, lego, duplo, building block, 方块, 积木, 木块", { shape: "box", longestM: 0.23 }),
  ...each("cylinder, tube, drum, roll, barrel, 圆柱, 圆柱体", { shape: "cylinder" }),
  ...each("can, tin, canister, cannister, tub, jar, tin can", { shape: "cylinder", longestM: 0.28 }),
  ...called("sports ball", "ball, sphere, 球, 小球", { shape: "ball" }),
  ...each("football, soccer ball, basketball, baseball, volleyball, tennis ball", { classes: ["sports ball"] }),
  ...called("cup", "mug, teacup, tumbler, beaker", { shape: "cup", looks: ["cylinder", "bowl"], longestM: 0.2 }),
  ...each("glass", { classes: ["cup", "wine glass"], looks: ["cup", "cylinder"] }),
  ...called("bowl", "basin", { shape: "bowl", looks: ["cup"] }),
  ...each("pot, bucket, bin", { looks: ["cup", "bowl", "cylinder"] }),
  ...called("bottle", "flask", { looks: ["cylinder", "box"] }),
  ...called("book", "textbook, paperback", { looks: ["box"] }),
  ...each("apple", { classes: ["apple"], looks: ["ball"], longestM: 0.14 }),
  ...called("orange", "tangerine", { looks: ["ball"], longestM: 0.14 }),
  ...each("fruit", { classes: ["apple", "orange", "banana"], looks: ["ball"] }),
  ...called("dining table", "table, desk, tabletop, table top", { surface: "raised" }),
  ...each("shelf, counter, countertop, worktop, workbench, platform", { surface: "raised" }),
  ...each("floor, ground, carpet", { surface: "floor" }),
  ...called("person", "people, human, man, men, woman, women, child, children, boy, girl, someone, somebody"),
  ...called("bicycle", "bike"),
  ...called("motorcycle", "motorbike"),
  ...called("airplane", "aeroplane, plane, aircraft"),
  ...called("truck", "lorry"),
  ...called("boat", "ship"),
  ...called("fire hydrant", "hydrant"),
  ...called("cat", "kitten"),
  ...called("dog", "puppy"),
  ...called("backpack", "rucksack"),
  ...called("handbag", "purse"),
  ...each("bag", { classes: ["handbag", "backpack"] }),
  ...called("suitcase", "luggage"),
  ...called("tie", "necktie"),
  ...called("baseball bat", "bat"),
  ...called("tennis racket", "racket, racquet"),
  ...called("wine glass", "wineglass"),
  ...called("knife", "knives"),
  ...called("hot dog", "hotdog"),
  ...called("donut", "doughnut"),
  ...called("chair", "armchair, stool, seat"),
  ...called("couch", "sofa, settee"),
  ...called("potted plant", "plant, houseplant, pot plant"),
  ...called("tv", "television, monitor, screen"),
  ...called("laptop", "computer, laptop computer"),
  ...called("mouse", "mice, computer mouse"),
  ...called("remote", "remote control"),
  ...called("cell phone", "phone, cellphone, smartphone, mobile phone"),
  ...called("microwave", "microwave oven"),
  ...called("oven", "stove, cooker"),
  ...called("refrigerator", "fridge"),
  ...called("teddy bear", "teddy"),
  ...called("hair drier", "hair dryer, hairdryer"),
  // These end in a word that is known, and are another kind of thing.
  ...each("watering can, trash can, garbage can, petrol can, gas can, jerry can, test tube", {}),
  ...each("glasses, rugby ball, egg cup, suction cup, magnifying glass, rubiks cube, rubik cube", {}),
]);

const singularsOf = (words: string): string[] => [
  words,
  words.replace(/s$/, ""),
  words.replace(/es$/, ""),
  words.replace(/ies$/, "y"),
];

/** What these words name, if they are one known noun. `classes` are the loaded detector's own. */
export function lookUpNoun(words: string, classes: readonly string[] = []): Noun | undefined {
  for (const word of singularsOf(words)) {
    const known = NOUNS.get(word);
    if (classes.includes(word)) return { ...known, classes: [...new Set([word, ...(known?.classes ?? [])])] };
    if (known) return known;
  }
  return undefined;
}
