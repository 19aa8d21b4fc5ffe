import { createRequire } from "node:module";
import sharp from "sharp";

/** Printable ASCII in a fixed-width font, side by side, as coverage from 0 to 255. */
export interface Glyphs {
  readonly coverage: Uint8Array;
  readonly rowLength: number;
  readonly cellWidth: number;
  readonly cellHeight: number;
  /** The first column of a character's cell. Any other character shows as a question mark. */
  columnOf(character: string): number;
}

// A robot's image may have no fonts at all.
const FONT_FILE = createRequire(import.meta.url).resolve("dejavu-fonts-ttf/ttf/DejaVuSansMono-Bold.ttf");
const CHARACTERS = `${String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index))}°`;

const glyphsBySize = new Map<number, Promise<Glyphs>>();

async function render(sizePx: number): Promise<Glyphs> {
  // sharp trims to the ink, so a full block at each end keeps the cells where they are.
  const text = [...`█ ${CHARACTERS} █`].map((character) => `&#${character.codePointAt(0)};`).join("");
  const { data, info } = await sharp({
    text: { text, font: `DejaVu Sans Mono Bold ${sizePx}`, fontfile: FONT_FILE, dpi: 72 },
  })
    .extractChannel(0)
    .raw()
    .toBuffer({ resolveWithObject: true });
  const cellWidth = Math.round(info.width / (CHARACTERS.length + 4));
  const overhang = Math.floor((info.width - cellWidth * (CHARACTERS.length + 4)) / 2);
  return {
    coverage: data,
    rowLength: info.width,
    cellWidth,
    cellHeight: info.height,
    columnOf: (character) =>
      overhang + cellWidth * (2 + CHARACTERS.indexOf(CHARACTERS.includes(character) ? character : "?")),
  };
}

/** Rendered once for each size, after which text costs only a copy. */
export function loadGlyphs(sizePx: number): Promise<Glyphs> {
  if (!glyphsBySize.has(sizePx)) glyphsBySize.set(sizePx, render(sizePx));
  return glyphsBySize.get(sizePx)!;
}
