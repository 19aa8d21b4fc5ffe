import { expect } from "vitest";

const CALLS = [
  "SeeWhat",
  "GetBbox --query yellow block on the table",
  "GetPlacePoint --query place to the right of the yellow block on the table",
  "Move --direction forward --distance 0.5",
  "Move --direction turn_left --angle 90",
];

/** The demo's calls, through some installed `robot_control`. Gives the pictures' paths. */
export async function playScenario(command: (args: string) => Promise<string>): Promise<string[]> {
  const pictures: string[] = [];
  for (const call of CALLS) {
    const result = JSON.parse(await command(`call-tool ${call}`));
    expect(result).toMatchObject({ execution_result: "success" });
    pictures.push(result.image ?? result.verify_image ?? result.place_verify_image);
  }
  return pictures.filter(Boolean);
}
