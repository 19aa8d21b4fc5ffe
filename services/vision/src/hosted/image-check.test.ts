import { describe, expect, it } from "vitest";
import { completion, endpoint } from "../testing/endpoint.ts";
import { photo, vision } from "../testing/harness.ts";

const { frame } = await photo();

/** Gives a box for anything, bills this many tokens, and names this colour when asked for one. */
async function billing(prompt_tokens: number, colour: string) {
  const { base_url, requests } = await endpoint(({ prompt }) => {
    const content = prompt.includes("What colour") ? colour : "[250, 250, 750, 750]";
    return { body: { ...completion({ content }), usage: { prompt_tokens } } };
  });
  const { locate } = await vision({ base_url, model: "qwen3-vl" });
  return { answers: [await locate(frame, "cup"), await locate(frame, "cup")], requests };
}

describe("a known model that is billed for the words alone", () => {
  it.each(["Blue.", "I cannot see any image."])("is not believed if it then says %j", async (colour) => {
    for (const { match, failure } of (await billing(95, colour)).answers) {
      expect([match, failure?.reason]).toEqual([undefined, expect.stringContaining("picture did not reach")]);
    }
  });

  it("is tested once, and believed if it sees", async () => {
    const { answers, requests } = await billing(95, "Purple");
    expect([answers.filter(({ match }) => match).length, requests.length]).toEqual([2, 3]);
  });
});

it("does not test a model that is billed for the picture", async () => {
  expect((await billing(480, "Blue")).requests).toHaveLength(2);
});
