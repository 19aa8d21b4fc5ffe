import { failed, success, toReply } from "@robot-control/tools";
import { STOP_MARK } from "@robot-control/tools/endpoint";
import { expect, test, vi } from "vitest";
import { Turns } from "./turns.ts";

const response = (...ids: string[]) => ({
  role: "assistant",
  content: ids.map((id) => ({ type: "toolCall", id, name: "Move" })),
});
const arrive = async () => ({ ...toReply(success("Done.")), _meta: { [STOP_MARK]: "mark" } });

function turnWith(...ids: string[]) {
  const turns = new Turns();
  turns.observe("chat", response(...ids));
  return { turns, turn: turns.of("chat", "a")! };
}

test("legs that a host starts together still run one by one, each with the mark of the last", async () => {
  const { turn } = turnWith("a", "b");
  const send = vi.fn((_meta: object) => arrive());
  await Promise.all([turn.runLeg("a", send), turn.runLeg("b", send)]);
  expect(send.mock.calls).toEqual([[{ [STOP_MARK]: undefined }], [{ [STOP_MARK]: "mark" }]]);
});

test("the agent's own Stop ends that response's moves, and not the next one's", async () => {
  const { turns, turn } = turnWith("a");
  const send = vi.fn(arrive);
  turn.noteOwnStop();
  await turn.runLeg("a", send);
  expect(send).not.toHaveBeenCalled();
  turns.observe("chat", response("a"));
  await turn.runLeg("a", send);
  expect(send).toHaveBeenCalledOnce();
});

test("an agent cannot undo somebody else's Stop with one of its own", async () => {
  const { turns, turn } = turnWith("a");
  await turn.runLeg("a", async () => toReply(failed("cancelled", "Stopped.")));
  turn.noteOwnStop();
  turns.observe("chat", response("b"));
  expect((await turn.runLeg("b", arrive)).structuredContent).toMatchObject({ code: "cancelled" });
});
