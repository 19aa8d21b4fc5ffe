import type { Colour } from "../colour/names.ts";
import { inEnglishGrammar } from "./chinese.ts";
import { EVERYDAY_NOUNS } from "./everyday-nouns.ts";
import { lookUpNoun, type Noun, type SurfaceName } from "./nouns.ts";
import {
  COLOUR_WORDS,
  COUNTS,
  FILLERS,
  NEGATIONS,
  ORDER_WORDS,
  ORDINALS,
  type Order,
  RELATION_WORDS,
  type RelationName,
  tidy,
  wordsOf,
} from "./words.ts";

/** What a phrase such as "the small red can behind the bowl" asks for. */
export interface Description {
  /** The words that name the thing itself. */
  name: string;
  /** All that says what it looks like, for the models: "white water bottle with a red cap". */
  looks: string;
  /** What kind of thing that is: "water bottle". */
  kind: string;
  /** It may mean several things as one. */
  plural: boolean;
  noun: Noun;
  colours: Colour[];
  /** Colours of a part, as in "with a red lid". */
  partColours: Colour[];
  orders: Order[];
  /** An order picks the very first, as "leftmost" does. "Small" only prefers one. */
  extreme: boolean;
  /** 1 for "second from the left". */
  skip: number;
  on?: { surface: SurfaceName; words: string[]; unknown: string[] };
  relations: { name: RelationName | "part"; anchors: Description[]; words: string[] }[];
  /** Words that only a model of words can check. */
  unknown: string[];
  /** It says what the thing is not, or offers a choice. Ignoring that would give a wrong thing. */
  tangled: boolean;
}

const ASKING =
  /^(?:(?:please|can you|could you|where(?:'s| is| are)|find|locate|show me|get|grab|pick up|look for|detect|(?:a |the )?(?:pair|piece|slice|bunch) of) )+/;
const RELATION = new RegExp(`(?<=^| )(?:${RELATION_WORDS.map(([, words]) => `(${words})`).join("|")})(?= )`, "g");
/** Which all that the camera sees is. */
const IN_VIEW =
  / (?:in front|ahead) of (?:me|us|you|the robot|the camera)$| (?:in|of) (?:(?:the|this) (?:picture|image|photo|view|scene|frame)|view)\b(?! frame)/;
/** All distances and sides are the robot's. */
const FROM_ROBOT =
  /(?<=clos(?:est|er)|near(?:est|er)|f[au]rthe(?:st|r)) (?:away )?(?:to|from) (?:me|us|you|the robot|the camera)\b|(?<=left|right)[- ]hand\b(?! side of)/g;
const CLOSEST_TO = / (?:closest|nearest)(?: to)?(?= the | an? )/;
const PART_OF = /^(.+?) of (?:the|my|this|that) (.+)$/;
const OWNS = /^(.*?([\p{L}]+))'s (.+)$/u;
const NOUNS = new Set(EVERYDAY_NOUNS);
const HEAD_NOUNS = new Set(EVERYDAY_NOUNS.map((noun) => noun.split(" ").at(-1)));
/** After one of these, the words describe the thing but no longer name it. */
const AFTER_NAME =
  /^(the|of|with|that|which|in|on|at|to|from|for|full|filled|containing|holding|labell?ed|lying|standing|sitting|hanging|leaning|parked|placed|resting|located|is)$/;
const POSTURES = /^(upside|down|up|inverted|overturned)$/;
const DEEPEST_RELATION = 3;

/** Never fails: whatever it cannot place ends up in `unknown`, or in a noun that nothing checks. */
export function describedBy(phrase: string, classes: readonly string[] = [], depth = 0): Description {
  const text = (depth ? phrase : inEnglishGrammar(tidy(phrase)))
    .trim()
    .replace(/[?!. ]+$/, "")
    .replace(ASKING, "")
    .replace(IN_VIEW, "")
    .replace(FROM_ROBOT, "")
    .replace(/ (?:lying |laying )?on (?:its|their) sides?\b/, " lying")
    .replace(/(?<=left|right) corner\b(?! of)/, "")
    .replace(CLOSEST_TO, " near");
  const clauses = [...text.matchAll(RELATION)].filter(({ index, 0: words }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + words.length)];
    // "On the left" and "in front" place a thing among its like, and relate it to nothing.
    const next = wordsOf(after.split(RELATION)[0]!).filter((word) => !FILLERS.has(word));
    return namesSomething(wordsOf(before)) && namesSomething(next);
  });
  const [part, whole] = depth < DEEPEST_RELATION ? partAndWhole(text.slice(0, clauses[0]?.index)) : [];
  if (part && whole) {
    // In "the handle of the mug on the left", it is the mug that is on the left.
    const anchor = describedBy(whole + text.slice(clauses[0]?.index ?? text.length), classes, depth + 1);
    const relation = { name: "part" as const, anchors: [anchor], words: wordsOf(anchor.looks) };
    return { ...readNounPhrase(part, classes), relations: [relation], tangled: anchor.tangled };
  }
  const description = readNounPhrase(text.slice(0, clauses[0]?.index), classes);
  // "The cup and the ball" are two things, where "red and white box" is one.
  const isPair = text
    .slice(0, clauses[0]?.index)
    .split(/ with /)[0]!
    .split(" and ")
    .slice(0, -1)
    .some((part) => !lacksNoun(part));
  description.tangled = NEGATIONS.test(text) || / or /.test(text) || isPair;
  for (const [at, clause] of clauses.entries()) {
    const [name] = RELATION_WORDS[clause.slice(1).findIndex(Boolean)]!;
    const start = clause.index + clause[0].length;
    const own = describedBy(text.slice(start, clauses[at + 1]?.index), classes, DEEPEST_RELATION);
    const words = wordsOf(text.slice(clause.index, clauses[at + 1]?.index)).filter((word) => !FILLERS.has(word));
    if (name === "on" && own.noun.surface) {
      const unknown = [...own.unknown, ...own.colours.map((colour) => colour.name)];
      description.on = { surface: own.noun.surface, words, unknown };
      description.orders.push(...own.orders);
    } else if (own.noun.surface && (name === "left" || name === "right" || name === "inside")) {
      // "On the left of the table" is about where on it.
      description.orders.push(...(name === "left" || name === "right" ? [name] : []), ...own.orders);
      description.on = { surface: own.noun.surface, words: [own.name], unknown: [own.name] };
    } else if (depth >= DEEPEST_RELATION) {
      description.unknown.push(...words);
    } else {
      // In "left of A and behind B" both are about the thing. In "left of A behind B" the second is about A.
      const joined = /(,| and) $/.test(text.slice(0, clauses[at + 1]?.index ?? 0));
      const rest = text.slice(start, joined ? clauses[at + 1]!.index : undefined);
      const anchors = name === "between" ? splitPair(rest) : [rest];
      const named = anchors.map((it) => it.replace(/\bones?\b(?! of)/, () => description.name));
      description.relations.push({ name, words, anchors: named.map((it) => describedBy(it, classes, depth + 1)) });
      if (!joined) break;
    }
  }
  return description;
}

/** Of "the mug's handle" and "the lid of the pot", but not of "Rubik's cube" or "the left one of the two mugs". */
function partAndWhole(text: string): [part?: string, whole?: string] {
  const owned = OWNS.exec(text);
  if (owned && !NOUNS.has(`${owned[2]}'s ${owned[3]}`) && !/^(child|men|women)/.test(owned[2]!)) {
    if (HEAD_NOUNS.has(owned[2]) || /^(the|my) /.test(text)) return [owned[3], owned[1]];
  }
  const [, part = "", whole] = PART_OF.exec(text) ?? [];
  return namesSomething(wordsOf(part).filter((word) => word !== "one")) ? [part, whole] : [];
}

const isAttribute = (word: string): boolean =>
  FILLERS.has(word) || COUNTS.has(word) || ORDER_WORDS.has(word) || ORDINALS.includes(word) || POSTURES.test(word);

const namesSomething = (words: string[]): boolean => words.some((word) => !isAttribute(word));

const lacksNoun = (text: string): boolean =>
  wordsOf(tidy(text)).every((word) => isAttribute(word) || COLOUR_WORDS.has(word));

/** The two things of "the red and the blue block", or the one phrase of "the two cups". */
export function splitPair(text: string): string[] {
  const [first = "", ...others] = text.trim().split(/ (?:and|&) /i);
  const second = others.join(" and ");
  if (!second) return [first.replace(/\b(two|2|both) /i, "")];

  const isFruit = /orange$/i.test(first) && !wordsOf(tidy(second)).some((word) => COLOUR_WORDS.has(word));
  return [lacksNoun(first) && !isFruit ? `${first} ${describedBy(second).name}` : first, second];
}

function readNounPhrase(text: string, classes: readonly string[]): Description {
  const words = wordsOf(text.replace(/'s\b/g, "s").replace(/\bone of the (two |three )?(.*?)s?$/, "$2"));
  const stop = words.findIndex((word, at) => AFTER_NAME.test(word) && namesSomething(words.slice(0, at)));
  let end = stop < 0 ? words.length : stop;
  while (end > 0 && isAttribute(words[end - 1]!) && !lookUpNoun(words[end - 1]!, classes)) end--;
  // The longest run that is a known noun, so that "teddy bear" is no bear, and a detector's "yellow block" is whole.
  const lengths = [4, 3, 2, 1].filter((length) => length <= end);
  const isNoun = (run: string): boolean =>
    Boolean(lookUpNoun(run, classes)) || (/^(light|orange) /.test(run) && NOUNS.has(run));
  const length = lengths.find((it) => isNoun(words.slice(end - it, end).join(" "))) ?? Math.min(1, end);
  const name = words.slice(end - length, end).join(" ");
  const noun = lookUpNoun(name, classes) ?? {};
  const isPlain = (word: string): boolean => !isAttribute(word) || POSTURES.test(word) || word === "and";
  // Whatever is "standing on" something need not be upright.
  const [before, after] = [
    words.slice(0, end - length),
    words.slice(end).filter((word) => word !== "standing" || words.at(-1) !== word),
  ];
  const tail = after.some((word) => !isAttribute(word)) ? after.filter((word) => !ORDER_WORDS.has(word)) : [];
  const modifiers = before.filter((word) => isPlain(word) && word !== "and" && !COLOUR_WORDS.has(word));
  const description: Description = {
    name,
    looks: [...before.filter(isPlain), name, ...tail].join(" "),
    kind: [...modifiers, name, ...(tail[0] === "of" ? tail : [])].join(" "),
    plural: before.some((word) => COUNTS.has(word)) || (/[^sui]s$/.test(name) && !HEAD_NOUNS.has(name)),
    noun,
    colours: [],
    partColours: [],
    orders: [],
    extreme: words.some((word) => ORDER_WORDS.has(word) && /(est|most|left|right)$/.test(word)),
    skip: 0,
    relations: [],
    unknown: [],
    tangled: false,
  };
  readAttributes(before, description, description.colours);
  // "The block that is red" gives its colour. "A can of green beans" and "with a red lid" do not.
  const isOwnColour = !after.some((word) => word === "with" || word === "of");
  readAttributes(
    after,
    description,
    isOwnColour ? description.colours : after.includes("with") ? description.partColours : undefined,
  );
  return description;
}

function readAttributes(words: string[], description: Description, colours: Colour[] | undefined): void {
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    const [colour, next] = [COLOUR_WORDS.get(word), COLOUR_WORDS.get(words[at + 1] ?? "")];
    const order = ORDER_WORDS.get(word);
    if (colours && (colour === "dark" || colour === "light") && next) {
      colours.push({ name: next, shade: colour });
      at++;
    } else if (colours && colour) colours.push({ name: colour });
    // "Far left" is about left.
    else if (word === "far" && /left|right/.test(words[at + 1] ?? "")) continue;
    else if (order && colours === description.colours) description.orders.push(order);
    else if (ORDINALS.includes(word)) description.skip = ORDINALS.indexOf(word);
    else if (word === "round" && description.noun.shape && description.noun.shape !== "box") continue;
    else if (/^(up|down)$/.test(word) && ORDER_WORDS.has(words[at - 1] ?? "")) continue;
    // In "with a red lid", the colour is what is checked.
    else if (colours === description.partColours && COLOUR_WORDS.has(words[at - 1] ?? "")) continue;
    else if (!FILLERS.has(word) && !COUNTS.has(word) && word !== "with") description.unknown.push(word);
  }
}
