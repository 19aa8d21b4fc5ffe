import { quantiles } from "@robot-control/geometry";
import { isChinese } from "../language/chinese.ts";
import type { Evaluation, Trial } from "./evaluate.ts";

/** The figures of an evaluation, as lines of text. */
export function formatEvaluation({ mode, model, detector, device, trials }: Evaluation): string {
  const share = (label: string, of: Trial[], test: (trial: Trial) => boolean): string => {
    const count = of.filter(test).length;
    return `  ${label.padEnd(28)}${String(count).padStart(4)}  ${((100 * count) / of.length).toFixed(1).padStart(5)}%`;
  };
  const is = (outcome: Trial["outcome"]) => (trial: Trial) => trial.outcome === outcome;
  const time = (label: string, of: Trial[]): string[] => {
    const [median, slow] = quantiles(
      of.map(({ ms }) => ms),
      0.5,
      0.95,
    ).map(Math.round);
    return of.length ? [`  ${label.padEnd(28)}median ${median} ms, 95th percentile ${slow} ms`] : [];
  };
  const section = (title: string, of: Trial[], rows: [string, (trial: Trial) => boolean][]): string[] => {
    const common: typeof rows = [
      ["unsure", is("unsure")],
      ["not_found", is("not_found")],
      ["error", is("error")],
    ];
    return of.length
      ? ["", `${of.length} ${title}`, ...[...rows, ...common].map(([label, test]) => share(label, of, test))]
      : [];
  };
  const faults = trials.filter(({ outcome, reason }) => outcome === "error" || reason?.includes("answered locally"));
  return [
    [mode, model, detector && `${detector} on ${device}`].filter(Boolean).join(", "),
    ...section(
      "phrases for things in view",
      trials.filter(({ present }) => present),
      [
        ["right box (IoU ≥ 0.5)", is("right")],
        ["right box given or offered", ({ offered }) => offered],
        ["wrong box", is("wrong")],
      ],
    ),
    ...section(
      "of them in Chinese",
      trials.filter(({ present, phrase }) => present && isChinese(phrase)),
      [
        ["right box", is("right")],
        ["wrong box", is("wrong")],
      ],
    ),
    ...section(
      "phrases for absent things",
      trials.filter(({ present }) => !present),
      [["given a box", is("wrong")]],
    ),
    "",
    "Time at vision's RPC",
    ...time(
      "first query on a frame",
      trials.filter(({ firstOnFrame }) => firstOnFrame),
    ),
    ...time(
      "later queries",
      trials.filter(({ firstOnFrame }) => !firstOnFrame),
    ),
    ...(faults.length ? ["", `The model gave no answer ${faults.length} times. The first: ${faults[0]!.reason}`] : []),
  ].join("\n");
}
