import type { Tone } from "@robot-control/depth";
import { bestFirst, mean, ramp } from "@robot-control/geometry";

/** How well a name fits a tone, from 0 to 1. Names overlap, as people's do: teal is both green and blue. */
type Fit = (tone: Tone) => number;

/** 1 for hues from `from` to `to`, fading over the given degrees before and after. */
function hues({ hue }: Tone, fadeIn: number, from: number, to: number, fadeOut: number): number {
  const turned = hue - from + fadeIn;
  const past = turned < 0 ? turned + 360 : turned >= 360 ? turned - 360 : turned;
  return Math.min(ramp(past, 0, fadeIn), ramp(past, fadeIn + to - from + fadeOut, fadeIn + to - from));
}

const vivid = (tone: Tone, from = 0.16, to = 0.3): number => ramp(tone.saturation, from, to);
/** Daylight and shade turn white things blue. */
const cast = (tone: Tone): number => 0.11 * hues(tone, 20, 218, 255, 25) * ramp(tone.value, 0.35, 0.6);
const neutral: Fit = (tone) => 1 - vivid(tone, 0.14 + cast(tone), 0.29 + cast(tone));

const BASIC = {
  red: (t) => hues(t, 14, -16, 9, 9) * vivid(t, 0.3, 0.5) * ramp(t.value, 0.12, 0.25),
  orange: (t) => hues(t, 9, 14, 36, 10) * vivid(t, 0.4, 0.6) * ramp(t.value, 0.45, 0.65),
  yellow: (t) => hues(t, 10, 41, 58, 12) * vivid(t, 0.2, 0.42) * ramp(t.value, 0.3, 0.5),
  green: (t) =>
    Math.max(hues(t, 14, 68, 182, 16), hues(t, 8, 54, 70, 1) * ramp(t.value, 0.7, 0.5)) *
    vivid(t, 0.1, 0.24) *
    ramp(t.value, 0.08, 0.16),
  blue: (t) => hues(t, 20, 196, 248, 17) * vivid(t, 0.16 + cast(t), 0.32 + cast(t)) * ramp(t.value, 0.06, 0.16),
  purple: (t) => hues(t, 17, 266, 315, 18) * vivid(t) * ramp(t.value, 0.12, 0.25),
  pink: (t) =>
    Math.max(hues(t, 20, 318, 342, 10), hues(t, 10, -20, 5, 10) * vivid(t, 0.65, 0.45)) *
    vivid(t, 0.14, 0.26) *
    ramp(t.value, 0.5, 0.7),
  brown: (t) =>
    Math.max(hues(t, 10, 14, 38, 12), hues(t, 20, 0, 14, 1) * vivid(t, 0.6, 0.4)) *
    vivid(t, 0.14, 0.28) *
    ramp(t.value, 0.08, 0.18) *
    ramp(t.value + 0.3 * t.saturation, 0.95, 0.72),
  white: (t) => neutral(t) * ramp(t.value, 0.48, 0.68),
  grey: (t) => neutral(t) * ramp(t.value, 0.18, 0.32) * ramp(t.value, 0.85, 0.62),
  black: (t) => ramp(t.value + 0.2 * t.saturation, 0.4, 0.24),
} satisfies Record<string, Fit>;

const FITS = {
  ...BASIC,
  teal: (t) => hues(t, 15, 162, 195, 15) * vivid(t) * ramp(t.value, 0.12, 0.25),
  cream: (t) => hues(t, 12, 28, 58, 12) * vivid(t, 0.06, 0.14) * vivid(t, 0.55, 0.38) * ramp(t.value, 0.45, 0.65),
  dark: (t) => ramp(t.value, 0.55, 0.33),
  light: (t) => ramp(t.value, 0.45, 0.7) * vivid(t, 0.7, 0.4),
} satisfies Record<string, Fit>;

export type BasicColour = keyof typeof BASIC;
export type ColourName = keyof typeof FITS;

/** A colour as a phrase gives it, such as "dark blue". */
export interface Colour {
  name: ColourName;
  shade?: "dark" | "light";
}

function fitOf({ name, shade }: Colour): Fit {
  const fit: Fit = FITS[name];
  if (shade === "dark") return (t) => fit({ ...t, value: Math.min(1, 1.4 * t.value) }) * ramp(t.value, 0.8, 0.5);
  if (shade === "light") return (t) => fit({ ...t, saturation: 1.6 * t.saturation }) * ramp(t.value, 0.4, 0.6);
  return fit;
}

/** Shadow, glare and print put some black, grey and white on everything, so people name a thing by its hue first. */
const WEIGHTS: Partial<Record<ColourName, number>> = { white: 0.7, grey: 0.65, black: 0.7, dark: 0.7, light: 0.6 };

/** How much of a thing has this colour, weighted by how readily people name it. */
export const prominence = (tones: readonly Tone[], colour: Colour): number =>
  mean(tones.map(fitOf(colour))) * (WEIGHTS[colour.name] ?? 1);

export interface NamedColour {
  name: BasicColour;
  prominence: number;
}

/** Every basic colour, the most prominent first. */
export const coloursOf = (tones: readonly Tone[]): NamedColour[] =>
  bestFirst(
    (Object.keys(BASIC) as BasicColour[]).map((name) => ({ name, prominence: prominence(tones, { name }) })),
    (colour) => colour.prominence,
  );
