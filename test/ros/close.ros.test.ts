import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { describeOnRos } from "../support/needs.ts";
import { nextDomainId } from "../support/ros-domain.ts";

describeOnRos("closing a ROS node", () => {
  // In a process of its own, since a loop that never yields would also stop this test's timeout.
  it("neither hangs nor crashes a busy process", async () => {
    const args = ["--import", "tsx", join(import.meta.dirname, "close-while-busy.ts"), String(nextDomainId()), "10"];
    const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: 50_000, killSignal: "SIGKILL" });
    expect(stdout).toBe("20\n");
  });
});
