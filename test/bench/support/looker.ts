// Calls vision tools until its parent sends a message, and answers with each call's tool and code.
// It is a process of its own, so that reading pictures does not hold up the client that is timed.
import { once } from "node:events";
import { connectAgent, keepCalling } from "../../scale/agent.ts";
import { TOOLS } from "./rig.ts";

const CALLED = ["GetBbox", "GetPlacePoint"] as const;

const agent = await connectAgent(process.argv[2]!);
const calling = keepCalling(CALLED.length, async (caller) => {
  const tool = CALLED[caller]!;
  return `${tool} ${(await agent.call(tool, TOOLS[tool])).code ?? "success"}`;
});
process.send!("calling");
await once(process, "message");
const outcomes = (await calling.stop()).map(({ value }) => value);
process.send!(outcomes, () => process.exit());
