import { existsSync } from "node:fs";
import { describe, it } from "vitest";
import { SHARED_DATA } from "./shared-data.ts";

export { SHARED_DATA };

type Describe = (name: string, body: () => void) => void;

/** A `describe` for tests that need something installed. Without it they fail in CI, and elsewhere skip with the cure. */
export function describeNeeding(isThere: boolean, cure: string, { requiredInCi = true } = {}): Describe {
  if (isThere) return describe;
  return (name) =>
    it(name, ({ skip }) => {
      if (process.env.CI && requiredInCi) throw new Error(cure);
      console.warn(`Skipped "${name}": ${cure}`);
      skip(cure);
    });
}

export const describeOnRos = describeNeeding(
  Boolean(process.env.ROBOT_TEST_ISOLATED && process.env.AMENT_PREFIX_PATH),
  "This needs ROS 2 in a network namespace. Run scripts/install-ros, and then npm test, on Linux where `unshare --net` works.",
  { requiredInCi: process.arch === "x64" },
);

export const describeWithData = describeNeeding(
  existsSync(SHARED_DATA),
  "This needs the evaluation frames, in ../shared/data beside the checkout.",
  { requiredInCi: false },
);
