import type { ColourName } from "../colour/names.ts";

/** Picks one of several things that fit. */
export type Order =
  | "left"
  | "right"
  | "middle"
  | "near"
  | "far"
  | "high"
  | "low"
  | "large"
  | "small"
  | "tall"
  | "short"
  | "long"
  | "narrow"
  | "wide"
  | "lying"
  | "upright";

export type RelationName =
  "left" | "right" | "front" | "behind" | "beside" | "between" | "on" | "above" | "under" | "inside";

function byWord<Meaning extends string>(table: Partial<Record<Meaning, string>>): Map<string, Meaning> {
  const entries = Object.entries(table) as [Meaning, string][];
  return new Map(entries.flatMap(([meaning, words]) => words.split(" ").map((word) => [word, meaning] as const)));
}

export const COLOUR_WORDS = byWord<ColourName>({
  red: "red reddish crimson scarlet maroon burgundy",
  orange: "orange",
  yellow: "yellow yellowish gold golden",
  green: "green greenish olive lime",
  teal: "teal turquoise cyan aqua",
  blue: "blue bluish navy",
  purple: "purple violet lilac magenta",
  pink: "pink pinkish",
  brown: "brown brownish",
  cream: "cream beige ivory tan",
  white: "white whitish",
  grey: "grey gray silver",
  black: "black",
  dark: "dark",
  light: "light pale",
});

export const ORDER_WORDS = byWord<Order>({
  left: "left leftmost",
  right: "right rightmost",
  middle: "middle centre center central",
  near: "near nearest nearer close closest closer front frontmost foreground",
  far: "far farthest furthest farther further distant back rear behind background",
  high: "top topmost upper uppermost highest higher",
  low: "bottom lower lowest underneath below beneath",
  large: "large larger largest big bigger biggest huge",
  small: "small smaller smallest little tiny",
  tall: "tall taller tallest",
  short: "short shorter shortest flat",
  long: "longer longest",
  narrow: "narrow narrower narrowest thin thinner thinnest slim",
  wide: "wide wider widest",
  lying: "lying laying fallen toppled horizontal",
  upright: "upright standing vertical",
});

export const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** Words that say nothing about which thing is meant. */
export const FILLERS = new Set(
  `the a an this that those these my your our some please is are it its which of to at in on from by and most very
  side coloured colored colour color there here me us you placed located sitting resting hanging leaning parked kept just directly s`.split(
    /\s+/,
  ),
);

export const NEGATIONS = /\b(not|no|non|except|without|other than|instead of|rather than|away from|far from)\b|n't/;

/** They ask for several things as one. */
export const COUNTS = new Set("all both two three four five several".split(" "));

const SIDE = "(?:[- ]hand)?(?: side)? (?:of|from|to)";

/** Each stands before the things that it relates to. At one place in a phrase, the first that fits counts. */
export const RELATION_WORDS: [RelationName, string][] = [
  ["left", `(?:(?:on|to|at) )?(?:the )?left${SIDE}`],
  ["right", `(?:(?:on|to|at) )?(?:the )?right(?:[- ]hand)?(?: side)? (?:of|from)`],
  ["front", "(?:right )?(?:in |at |to )(?:the )?front of|infront of|front of|ahead of|before"],
  ["behind", "(?:in |at |to )(?:the )?(?:back|rear) of|(?:right )?behind|beyond"],
  ["between", "(?:in |halfway |midway )?between"],
  ["beside", "(?:(?<!the )right )?next to|besides?|near(?: to)?|close to|adjacent to|alongside|touching|by"],
  ["on", "(?:on ?)?(?:the )?top of|atop|onto|upon|on"],
  ["above", "above|over"],
  ["under", "under(?:neath)?|below|beneath"],
  ["inside", "inside(?: of)?|into|within|in"],
];

/** Lower case, with full-width letters and curly quotes made plain, and one space between words. */
export const tidy = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replaceAll(/[\s_]+/g, " ")
    .trim();

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
