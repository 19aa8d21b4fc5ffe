import { EVERYDAY_NOUNS } from "./everyday-nouns.ts";
import { COLOUR_WORDS, ORDER_WORDS, wordsOf } from "./words.ts";

const NOUN_WORDS = EVERYDAY_NOUNS.flatMap(wordsOf);
/** Where two are as near, the earlier is taken. */
const WORDS = new Set([
  ...COLOUR_WORDS.keys(),
  ...NOUN_WORDS,
  ...ORDER_WORDS.keys(),
  ...["behind", "between", "beside", "under", "inside", "above", "next", "with", "thing", "object"],
  ...NOUN_WORDS.map((word) => `${word}s`),
]);
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

/** People get a word's first letter right. A stray letter is not taken for a slip, or "trowel" would become "towel". */
function mended(word: string, isWord: (word: string) => boolean): string {
  const cuts = Array.from({ length: word.length + 1 }, (_, at) => [word.slice(0, at), word.slice(at)] as const);
  const swapped = cuts.slice(1).map(([head, tail]) => head + tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2));
  const doubled = cuts.map(([head, tail]) => (tail[0] === tail[1] ? head + tail.slice(1) : word));
  const dropped = cuts.slice(1).flatMap(([head, tail]) => LETTERS.map((letter) => head + letter + tail));
  const mistyped = cuts.slice(1, -1).flatMap(([head, tail]) => LETTERS.map((letter) => head + letter + tail.slice(1)));
  return (
    [...swapped, ...doubled, ...dropped].find((it) => WORDS.has(it)) ??
    (word.length > 6 ? [...swapped, ...doubled, ...dropped].find(isWord) : undefined) ??
    mistyped.find((it) => WORDS.has(it)) ??
    word
  );
}

/** Mends each word that `isWord` does not know, and that is one slip from an everyday word. */
export function withoutTypos(text: string, isWord: (word: string) => boolean): string {
  return text.replace(/(?<![\p{L}'])[a-z]{4,20}(?!\p{L})/gu, (word) =>
    WORDS.has(word) || isWord(word) ? word : mended(word, isWord),
  );
}
