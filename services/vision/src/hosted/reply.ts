import { excerpt, ModelError } from "./model-error.ts";

/** A box's four numbers or a point's two, as the model wrote them. */
export interface Mark {
  numbers: number[];
  /** Each number had its own key, such as `x1`, so they are x first whatever the family's habit. */
  named?: boolean;
  label?: string;
}

const MOST_REPLY_CHARS = 20_000;
const MOST_MARKS = 9;

const NUMBER = String.raw`-?\d{1,9}(?:\.\d{1,20})?(?:e-?\d{1,3})?`;
const QUOTED = `["']?${NUMBER}["']?`;
const BETWEEN = String.raw`(?:\s{0,40}[\])]\s{0,40},?\s{0,40}[[(]\s{0,40}|\s{0,40},\s{0,40}|\s{1,40})`;
/** Numbers between brackets or tags: [1, 2, 3, 4], (1,2),(3,4) and <bbox>1 2 3 4</bbox>. */
const listOf = (count: number, between: string): RegExp =>
  new RegExp(String.raw`[[(>]\s{0,40}(${QUOTED}(?:${between}${QUOTED}){${count - 1}})\s{0,40}[\])<]`, "g");
const LISTS = { box: listOf(4, BETWEEN), point: listOf(2, String.raw`(?:\s{0,40},\s{0,40}|\s{1,40})`) };
const KEYS = {
  box: ["x_?1|x_?min|left", "y_?1|y_?min|top", "x_?2|x_?max|right", "y_?2|y_?max|bottom"],
  point: ["x", "y"],
};

export const NO_PICTURE =
  /no[ _](image|picture|photo)(?! of)|(can't|cannot|can not|unable to|don't|do not) (see|view|access) (any |an |the )?(attached )?(image|picture|photo)|(image|picture) (was|is|has) not (been )?(attached|provided|included)|(provide|upload|attach) (the|an) (image|picture)|没有(提供|收到|看到)(任何)?图/i;
const NOTHING =
  /\[\s*\]|^\W*(null|none)\W*$|"(found|visible)"\s*:\s*false|"\w*(box|point)\w*"\s*:\s*null|\bnot (found|visible|present|in the)|\bthere (is|are) no\b|\b(don't|do not|cannot|can't|could not|couldn't) (see|find|locate)|没有|未找到/i;

/** The reply without its thinking, which often holds boxes that were tried and dropped. */
export function finalText(reply: string): string {
  const text = reply.split(/<\/think(?:ing)?>|<\/thought>|◁\/think▷/i).at(-1)!;
  if (/<think(ing)?>|<thought>|◁think▷/i.test(text)) {
    throw new ModelError("The model's reply ends in the middle of its thinking. Try again, or use another model.");
  }
  if (text.length > MOST_REPLY_CHARS) {
    throw new ModelError(`The model's answer is over ${MOST_REPLY_CHARS} characters. Try again, or use another model.`);
  }
  return text;
}

/** For a reply that held no answer: returns if it says that the thing is absent, and otherwise throws. */
export function expectAbsence(text: string, wanted: string): void {
  if (NO_PICTURE.test(text)) throw droppedPicture();
  if (NOTHING.test(text)) return;
  throw new ModelError(
    `The model's reply holds no ${wanted}: "${excerpt(text, 100)}". Try again, or use another model.`,
  );
}

export const droppedPicture = (): ModelError =>
  new ModelError(
    "The picture did not reach the model. Check that vision.model is a vision model, and that no gateway drops images.",
  );

/**
 * Finds the boxes or points in a reply, the first being the model's best. Empty if it says that there are none.
 * It goes by the numbers and not by the keys, which drift between versions, and so also reads JSON that is slightly broken.
 */
export function readMarks(reply: string, kind: "box" | "point"): Mark[] {
  const text = finalText(reply);
  // Prose around an answer may hold numbers too, so the most deliberate part of the reply is tried first.
  const fenced = text.split("```").filter((_, index) => index % 2 === 1);
  const objects = text.match(/\{[^{}]*\}/g) ?? [];
  for (const parts of [...fenced.reverse().map((block) => block.match(/\{[^{}]*\}/g) ?? [block]), objects, [text]]) {
    const marks = parts.flatMap((part) => marksIn(part, kind));
    if (marks.length) return marks.slice(0, MOST_MARKS);
    if (fenced.includes(parts[0]!) && /^\w*\s*\[\s*\]\s*$/.test(parts[0]!)) return [];
  }
  expectAbsence(text, kind);
  return [];
}

function marksIn(text: string, kind: "box" | "point"): Mark[] {
  const labelled = /["'](?:label|name|description)["']\s*:\s*("(?:[^"\\]|\\.)*"|'[^']*')/;
  const label = labelled.exec(text)?.[1]?.slice(1, -1);
  const rest = text.replace(labelled, "");
  const named = KEYS[kind].map((key) =>
    new RegExp(String.raw`\b(?:${key})["']?\s*[:=]\s*["']?(${NUMBER})`, "i").exec(rest),
  );
  if (named.every(Boolean)) return [{ numbers: named.map((match) => Number(match![1])), named: true, label }];
  return [...rest.matchAll(LISTS[kind])].map((match) => ({
    numbers: match[1]!.match(new RegExp(NUMBER, "g"))!.map(Number),
    label,
  }));
}
