import { silentLogger } from "@robot-control/config";
import { expect, test } from "vitest";
import { Parts } from "./parts.ts";

test("motion is at rest before anything else closes, and one failure keeps nothing open", async () => {
  const closed: string[] = [];
  const parts = new Parts(silentLogger);
  for (const stage of ["ros", "facade", "base", "motion", "services"] as const) {
    parts.add(stage, {
      async close() {
        if (stage === "motion") await new Promise((resolve) => setTimeout(resolve, 20));
        closed.push(stage);
        if (stage === "facade") throw new Error("stuck");
      },
    });
  }
  await Promise.all([parts.close(), parts.close()]);
  expect(closed).toEqual(["motion", "facade", "services", "base", "ros"]);
});
