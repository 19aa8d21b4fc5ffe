import { inPlainChinese } from "./chinese.ts";
import { describedBy, splitPair } from "./description.ts";
import type { SurfaceName } from "./nouns.ts";
import { NEGATIONS, ORDER_WORDS, RELATION_WORDS, type RelationName, wordsOf } from "./words.ts";

export type PlaceRelation = Exclude<RelationName, "above" | "under">;

/** What a phrase such as "10 cm left of the cup" says. Anchors keep the user's own words, in any language. */
export type PlacePhrase =
  | { relation: PlaceRelation; anchors: string[]; distanceM?: number | undefined }
  | { relation: "surface"; surface?: SurfaceName | undefined; unchecked: string[] };

export const KNOWN_RELATIONS =
  'left of, right of, in front of, behind, next to, between, on top of or inside a thing, with a distance if you like ("10 cm left of the cup"); or an empty spot on the table or the floor';

const NUMBER_WORDS = new Map(
  Object.entries({ a: 1, an: 1, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9 })
    .concat(Object.entries({ ten: 10, twelve: 12, fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50 }))
    .concat([["half a", 0.5]]),
);
const METRES: [RegExp, number][] = [
  [/^(mm|milli|毫米)/i, 0.001],
  [/^(cm|centi|厘米|公分)/i, 0.01],
  [/^in/i, 0.0254],
  [/^f/i, 0.3048],
  [/^(m|米)/i, 1],
];
const DISTANCE = new RegExp(
  String.raw`(-?\d*[.,]?\d+ ?|\b(?:(?:twenty|thirty|forty|fifty)[- ])?(?:${[...NUMBER_WORDS.keys()].reverse().join("|")}) )` +
    String.raw`((?:mm|cm|m|(?:milli|centi)?met(?:re|er)s?|inch(?:es)?|in(?! front| the)|ft|foot|feet)\b|毫米|厘米|公分|米)(?: away| apart)?`,
  "i",
);
const RELATION = new RegExp(`(?<=^| )(?:${RELATION_WORDS.map(([, words]) => `(${words})`).join("|")})(?= |$)`, "gi");

/** Relations that follow their anchor: "the cup's left", and the way the vendor's Chinese users write. */
const TRAILING: [PlaceRelation, RegExp][] = [
  ["left", /'s left(?: side)?$|的?左[边侧面方]/i],
  ["right", /'s right(?: side)?$|的?右[边侧面方]/i],
  ["front", /的?(?<![左右])前[边面方]/],
  ["behind", /的?(?<![左右])后[边面方]/],
  ["between", /的?[之中]间/],
  ["beside", /的?(?:旁边|附近)/],
  ["inside", /的?(?:里[边面]?|内部)$/],
  ["on", /的?(?<![左右])(?:上[边面]?|顶部)$/],
];
const EMPTY_SPOT =
  /\b(anywhere|somewhere|(empty|free|clear|open|any) (spot|space|place|area|point|position))\b|空[位地处]/i;
/** Words that pick out a part of a surface, or a slant, which no relation here describes. */
const FINER = /\b(left|right|front|back|middle|cent(re|er)|corner|edge|end|diagonal(ly)?|half|far)\b/i;

/** Undefined if the phrase fits no known relation. With `hasAnchor`, it may also leave the anchor unnamed. */
export function readPlacePhrase(query: string, hasAnchor = false): PlacePhrase | undefined {
  let text = inPlainChinese(query)
    .normalize("NFKC")
    .replaceAll("’", "'")
    .replaceAll(/[\s_]+/g, " ")
    .replace(/[ .!?。]+$/, "")
    .trim();
  // A length that was not read must not be dropped.
  if (/[百点零十几][一二三四五六七八九十\d]*(?:厘米|公分|毫米|米)/.test(text)) return undefined;
  const distance = DISTANCE.exec(text);
  const first = text.search(RELATION);
  // In "left of the 5 cm cube" the length describes the anchor.
  const isGap = distance && !/\b(the|an?) $/i.test(text.slice(Math.max(0, first), distance.index));
  const distanceM = isGap ? metresOf(distance[1]!, distance[2]!) : undefined;
  if (isGap) {
    const after = text.slice(distance.index + distance[0].length).replace(/^ from (?!the (left|right))/i, " next to ");
    text = `${text.slice(0, distance.index).replace(/ (by|at|about) $/i, "")} ${after}`
      .replaceAll(/ +/g, " ")
      .replace(/[ ,]+$/, "")
      .trim();
  }
  if (NEGATIONS.test(text.toLowerCase()) || (distanceM !== undefined && !(distanceM > 0))) return undefined;
  const phrase = trailingRelation(text) ?? leadingRelation(text, hasAnchor);
  if (phrase?.relation === "surface") return distanceM === undefined ? phrase : undefined;
  return phrase && { ...phrase, distanceM };
}

function metresOf(amount: string, unit: string): number {
  const words = amount.trim().toLowerCase();
  const spelt =
    NUMBER_WORDS.get(words) ?? words.split(/[- ]/).reduce((sum, it) => sum + (NUMBER_WORDS.get(it) ?? 0), 0);
  return (spelt || Number(words.replace(",", "."))) * METRES.find(([pattern]) => pattern.test(unit))![1];
}

function trailingRelation(text: string): PlacePhrase | undefined {
  if (/^[放在到]*(桌[子面]?|地[板面]?)上(的?空[位地处]|随便.*|任[何意].*)?$/.test(text)) {
    return { relation: "surface", surface: text.includes("桌") ? "raised" : "floor", unchecked: [] };
  }
  for (const [relation, pattern] of TRAILING) {
    const found = pattern.exec(text);
    if (!found) continue;
    const anchor = text.slice(0, found.index).replace(/^.*(放[在到]|\b(?:to|on|at) (?=the ))|^在/i, "");
    return { relation, anchors: relation === "between" ? anchor.split(/[和与跟]/, 2) : [anchor] };
  }
  return undefined;
}

function leadingRelation(text: string, hasAnchor: boolean): PlacePhrase | undefined {
  const found = [...text.matchAll(RELATION)];
  let onSurface: PlacePhrase | undefined;
  for (const [at, match] of found.entries()) {
    const [relation] = RELATION_WORDS[match.slice(1).findIndex(Boolean)]!;
    const start = match.index + match[0].length;
    const own = text.slice(start, found[at + 1]?.index);
    const { noun, unknown, colours, orders } = describedBy(own);
    // "In an empty spot next to the cup" starts with a relation that relates nothing.
    if (EMPTY_SPOT.test(own) || /^ (an?|the) (spot|space|place|area|point|position) ?$/i.test(own)) continue;
    if (FINER.test(text.slice(0, match.index).replace(/(?<!the )\bright $/i, ""))) return undefined;
    if (relation === "above" || relation === "under") return undefined;
    if (noun.surface && relation === "on") {
      if (FINER.test(own)) return undefined;
      const unchecked = [...colours.map(({ name }) => name), ...orders, ...unknown];
      onSurface = { relation: "surface", surface: noun.surface, unchecked };
      continue;
    }
    const anchor = text.slice(start).trim();
    // The robot is not in its own picture.
    if (/^(me|us|you|(the )?(robot|camera))$/i.test(anchor)) return relation === "front" ? onSurface : undefined;
    if ((relation === "on" || relation === "inside") && /^ (the|its) (left|right)( side)?$|^ front$/i.test(own)) break;
    if (relation === "inside" && FINER.test(own) && / of /i.test(own)) return undefined;
    if (relation === "on" && /\b(corner|edge|end|side) of /i.test(own)) return undefined;
    // "On the left of the table" is on it, and "left of A and behind B" needs both. Neither is one relation.
    if (noun.surface && /^(on|at) /i.test(match[0])) return undefined;
    if (found.slice(at + 1).some(({ index }) => /(,| and| but) $/i.test(text.slice(0, index)))) return undefined;
    if (!anchor && !hasAnchor) return undefined;
    return { relation, anchors: relation === "between" ? splitPair(anchor) : [anchor] };
  }
  const sides = wordsOf(text.toLowerCase()).filter((word) => /^(left|right|front|back)$/.test(word));
  if (hasAnchor && sides.length === 1) {
    const order = ORDER_WORDS.get(sides[0]!);
    return {
      relation: order === "left" || order === "right" ? order : order === "near" ? "front" : "behind",
      anchors: [""],
    };
  }
  if (FINER.test(text)) return undefined;
  if (onSurface) return onSurface;
  const { surface } = describedBy(text.replace(/^.* of /i, "")).noun;
  return surface || EMPTY_SPOT.test(text) ? { relation: "surface", surface, unchecked: [] } : undefined;
}
