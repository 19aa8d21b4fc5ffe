/** As a JSON string, so that a user's words cannot pass for part of the instructions. */
const quoted = (query: string): string => JSON.stringify(query);

const IF_BLIND = 'If no image is attached, answer {"error": "no image"}.';

// Most models "find" an absent thing, unless they are given a way to say no.
export const boxPrompt = (query: string, format: string): string =>
  `Locate ${quoted(query)} in the image. Answer only with JSON: ${format}. ` +
  `If several things fit, list the best first. If it is not in the image, answer []. Do not guess. ${IF_BLIND}`;

export const pointPrompt = (query: string, format: string): string =>
  `A robot that took this image wants to put something down. Point to this empty spot: ${quoted(query)}. ` +
  `Answer only with JSON: ${format}. If there is no such spot, answer []. ${IF_BLIND}`;

export const pickPrompt = (query: string, count: number): string =>
  `Things in the image are boxed and numbered 1 to ${count}. Each number has the colour of its box. ` +
  `Which one is ${quoted(query)}? Answer only with JSON: {"number": N, "also": [other numbers that fit]}. ` +
  `If it is not in the image, answer {"number": 0}. If it is there but has no box, answer {"number": -1}. ${IF_BLIND}`;
