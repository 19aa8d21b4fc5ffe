import { FailureCode } from "@robot-control/contracts/common";
import { describe, expect, it } from "vitest";
import { endpoint, never } from "../testing/endpoint.ts";
import { expectWithin, vision } from "../testing/harness.ts";
import { render } from "../testing/rendered.ts";
import { readPicks } from "./hybrid-finder.ts";

const { frame, boxOf } = await render();
const hybrid = (base_url: string, more = {}) => vision({ mode: "Hybrid", base_url, model: "qwen3-vl", ...more });

describe("Hybrid", () => {
  it("shows the numbered candidates, and answers with the robot's own box for the pick", async () => {
    const { base_url, requests } = await endpoint(() => '{"number": 2, "also": [1]}');
    const { candidates } = await (await vision()).locate(frame, "鸭子");
    const answer = await (await hybrid(base_url)).locate(frame, "鸭子");
    expect([answer.match, ...answer.otherMatches]).toEqual([candidates[1], candidates[0]]);
    expect(requests[0]!.prompt).toContain(`1 to ${candidates.length}`);
    expect(requests[0]!.jpeg.equals(frame.jpeg)).toBe(false);
  });

  it("believes a model that says that the thing is not there", async () => {
    const { base_url } = await endpoint(() => '{"number": 0}');
    expect((await (await hybrid(base_url)).locate(frame, "yellow duck")).failure?.code).toBe(FailureCode.NOT_FOUND);
  });

  it("asks for coordinates when the thing has no box", async () => {
    const { base_url } = await endpoint((_, count) => (count === 1 ? '{"number": -1}' : "[0, 0, 500, 250]"));
    expect((await (await hybrid(base_url)).locate(frame, "wall")).match?.box).toMatchObject({ x2: 320, y2: 120 });
  });

  it.each([
    ["refuses the key", () => ({ status: 401, body: "" })],
    ["did not answer", never],
    ["only 1 to", () => '{"number": 77}'],
  ])("answers locally, and says so, when the model %s", async (cause, script) => {
    const { base_url } = await endpoint(script);
    const { match, note } = await (await hybrid(base_url, { timeout_s: script === never ? 0.3 : 40 })).locate(
      frame,
      "yellow block",
    );
    expectWithin(match?.box, boxOf("yellow block"), 6);
    expect(note).toContain("answered locally");
    expect(note).toContain(cause.replace("refuses", "refused"));
  });

  it("reads a pick from plain words, but does not guess at muddled ones", () => {
    expect(readPicks("3.", 5)).toEqual([3]);
    expect(readPicks('<think>{"number": 1}</think>```json\n{"number": "4", "also": [4, 9, 2]}\n```', 5)).toEqual([
      4, 2,
    ]);
    expect(readPicks('{"number": null}', 5)).toEqual([0]);
    for (const reply of ["Either 2 or 3", "It isn't 2."]) expect(() => readPicks(reply, 5)).toThrow("holds no number");
  });
});
