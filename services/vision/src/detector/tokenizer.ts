// Both models cut words by byte-pair encoding, and number their pieces in the order in which they were learnt.
// So the list of pieces is all that is needed. SigLIP's full tokenizer.json is 34 MB, and its list is 4.
import { readFile } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { BinaryReader } from "@bufbuild/protobuf/wire";

export interface Tokenizer {
  idsOf(text: string): number[];
}

export interface EnglishTokenizer extends Tokenizer {
  /** Whether the word is common enough to have a piece of its own. */
  knows(word: string): boolean;
}

type Pieces = Map<string, number>;

/** Joins neighbours, the earliest piece first, until no two make a piece. */
function merged(symbols: string[], pieces: Pieces): string[] {
  for (;;) {
    const ranks = symbols.slice(1).map((symbol, at) => pieces.get(symbols[at] + symbol) ?? Infinity);
    const best = Math.min(...ranks);
    if (best === Infinity) return symbols;
    const at = ranks.indexOf(best);
    symbols.splice(at, 2, symbols[at]! + symbols[at + 1]!);
  }
}

/** From CLIP's vocab.json, whose first 256 pieces stand for bytes: the printable ones, and then the rest. */
export async function clipTokenizer(path: string): Promise<EnglishTokenizer> {
  const pieces: Pieces = new Map(Object.entries(JSON.parse(await readFile(path, "utf8"))));
  const isPrintable = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const unprintable = [...Array(256).keys()].filter((byte) => !isPrintable(byte));
  const symbolOf = (byte: number): string =>
    String.fromCharCode(isPrintable(byte) ? byte : 256 + unprintable.indexOf(byte));
  const idsOfWord = (word: string): number[] => {
    const symbols = [...Buffer.from(word)].map(symbolOf);
    return merged([...symbols.slice(0, -1), `${symbols.at(-1)}</w>`], pieces).map((piece) => pieces.get(piece)!);
  };
  return {
    idsOf: (text) => (text.match(/'(?:[stmd]|re|ve|ll)|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+/gu) ?? []).flatMap(idsOfWord),
    knows: (word) => pieces.has(`${word}</w>`),
  };
}

const FIRST_BYTE_PIECE = "<0x00>";

/** From a SentencePiece model, in which field 1 is a piece, and a piece's field 1 is its text. */
export async function sentencePieceTokenizer(path: string): Promise<Tokenizer> {
  const reader = new BinaryReader(await readFile(path));
  const pieces: Pieces = new Map();
  for (let id = 0; reader.tag()[0] === 1; id++) {
    const end = reader.uint32() + reader.pos;
    reader.tag();
    pieces.set(reader.string(), id);
    reader.pos = end;
    if (id % 4096 === 0) await nextTurn();
  }
  const idsOfPiece = (piece: string): number[] =>
    pieces.has(piece) ? [pieces.get(piece)!] : [...Buffer.from(piece)].map((it) => pieces.get(FIRST_BYTE_PIECE)! + it);
  return {
    idsOf: (text) => merged([...text.replaceAll(" ", "▁")], pieces).flatMap(idsOfPiece),
  };
}
