import { expect, it } from "vitest";
import { StampClock } from "./stamp-clock.ts";

function read(messages: [stampS: number, arrivalS: number][], isSimTime = false) {
  const clock = new StampClock(isSimTime);
  return messages
    .map(([stampS, arrivalS]) => {
      const { timeS, order } = clock.read(stampS, arrivalS);
      return `${order} ${Number(timeS.toFixed(3))}`;
    })
    .join(", ");
}

it("takes the jitter out of arrivals, whatever the sensor's clock says", () => {
  expect(
    read([
      [5000, 1],
      [5000.1, 1.18],
      [5000.2, 1.2],
    ]),
  ).toBe("newest 1, newest 1.105, newest 1.2");
});

it("does not take a queued, a repeated or an overtaken message for a fresh one", () => {
  expect(
    read([
      [10, 1],
      [10, 1.1],
      [9.9, 1.2],
      [10.3, 1.3],
      [10.4, 4],
    ]),
  ).toBe("newest 1, repeated 1, older 0.9, newest 1.3, newest 1.405");
});

it("follows a clock that is set back by any amount, or forward", () => {
  expect(
    read([
      [10, 1],
      [9.85, 1.1],
      [9.95, 1.2],
    ]),
  ).toBe("newest 1, older 0.85, stepped 1.2");
  expect(
    read([
      [10, 1],
      [9.95, 1.1],
      [10.05, 1.2],
    ]),
  ).toBe("newest 1, older 0.95, stepped 1.2");
  expect(
    read([
      [90, 1],
      [1, 1.1],
      [50, 1.2],
    ]),
  ).toBe("newest 1, stepped 1.1, stepped 1.2");
});

it("goes by arrival without stamps, and in simulated time", () => {
  expect(
    read([
      [0, 1],
      [0, 2],
    ]),
  ).toBe("newest 1, newest 2");
  expect(
    read(
      [
        [1, 10],
        [1.5, 12],
        [1.5, 13],
      ],
      true,
    ),
  ).toBe("newest 10, newest 12, repeated 12");
});
