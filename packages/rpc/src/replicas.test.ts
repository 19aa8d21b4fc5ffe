import { promisify } from "node:util";
import { Server, ServerCredentials, type sendUnaryData } from "@grpc/grpc-js";
import { VisionService } from "@robot-control/contracts/vision";
import { HealthImplementation } from "grpc-health-check";
import { expect, onTestFinished, test } from "vitest";
import { connect, connectReplicas, Status } from "./index.ts";
import { methodDefinition } from "./wire.ts";

const patient = { timeoutMs: 20_000 };

/** A bare server, whose health the test decides. */
async function replica(mode: string, failure?: Status) {
  const server = new Server();
  const health = new HealthImplementation({ "": "SERVING" });
  const state = { calls: 0 };
  const getStatus = (_: unknown, reply: sendUnaryData<object>) => {
    state.calls++;
    reply(failure ? { code: failure } : null, { mode });
  };
  health.addToServer(server);
  server.addService({ getStatus: methodDefinition(VisionService.method.getStatus) }, { getStatus });
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", ServerCredentials.createInsecure());
  onTestFinished(() => server.forceShutdown());
  return { address: `127.0.0.1:${port}`, health, state };
}

function clientOf(...addresses: string[]) {
  const client = connectReplicas(VisionService, addresses);
  onTestFinished(client.close);
  return async () => {
    const answers = await Promise.all(Array.from({ length: 6 }, () => client.getStatus({}, patient)));
    return [...new Set(answers.map(({ mode }) => mode))].sort();
  };
}

test("a replica gets calls only while it says that it is serving", async () => {
  const [a, b] = await Promise.all([replica("a"), replica("b")]);
  const whoAnswers = clientOf(a.address, b.address);
  await expect.poll(whoAnswers).toEqual(["a", "b"]);
  a.health.setStatus("", "NOT_SERVING");
  await expect.poll(whoAnswers).toEqual(["b"]);
  a.health.setStatus("", "SERVING");
  await expect.poll(whoAnswers).toEqual(["a", "b"]);
});

test("a call that a replica cannot serve goes to another, and a plain client never sends one twice", async () => {
  const [broken, sound] = await Promise.all([replica("broken", Status.UNAVAILABLE), replica("sound")]);
  const client = connectReplicas(VisionService, [broken.address, sound.address]);
  onTestFinished(client.close);
  await expect.poll(() => client.getStatus({}, patient).then(() => broken.state.calls)).toBeGreaterThan(0);
  for (let call = 0; call < 6; call++) expect((await client.getStatus({}, patient)).mode).toBe("sound");

  const plain = connect(VisionService, broken.address);
  onTestFinished(plain.close);
  broken.state.calls = 0;
  await expect(plain.getStatus({}, patient)).rejects.toMatchObject({ code: Status.UNAVAILABLE });
  expect(broken.state.calls).toBe(1);
});
