import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A TCP relay to a port on loopback that can hold bytes, and deliver them later, as Wi-Fi does. */
export async function startRelay(port: number) {
  const sockets = new Set<Socket>();
  /** What is held, in order. A close waits behind the bytes before it. */
  let held: (() => void)[] = [];
  let isStalled = false;
  let trap: { request: RegExp; holds: "request" | "reply"; isAlone: boolean; sprung(): void } | undefined;
  const trapped = new Set<Socket>();
  /** The status of each answer to a trapped request. */
  const answers: number[] = [];

  const server = createServer({ allowHalfOpen: true }, (client) => {
    const robot = connect({ port, host: "127.0.0.1", allowHalfOpen: true });
    let awaitsAnswer = false;
    const pass = (from: Socket, deliver: () => void) =>
      isStalled || trapped.has(from) ? held.push(deliver) : deliver();
    client.on("data", (bytes) => {
      if (!trap?.request.test(String(bytes))) return void pass(client, () => robot.write(bytes));
      const { holds, isAlone, sprung } = trap;
      trap = undefined;
      awaitsAnswer = true;
      if (holds === "reply") robot.write(bytes);
      else held.push(() => robot.write(bytes));
      trapped.add(client).add(robot);
      isStalled = !isAlone;
      sprung();
    });
    robot.on("data", (bytes) => {
      if (awaitsAnswer) answers.push(Number(String(bytes).split(" ")[1]));
      awaitsAnswer = false;
      pass(robot, () => client.write(bytes));
    });
    // The worst case: the close is lost, so that the robot never learns that the sender gave up.
    client.on("end", () => trapped.has(client) || pass(client, () => robot.end()));
    robot.on("end", () => pass(robot, () => client.end()));
    client.on("error", () => trapped.has(client) || pass(client, () => robot.destroy()));
    robot.on("error", () => pass(robot, () => client.destroy()));
    sockets.add(client).add(robot);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    port: (server.address() as AddressInfo).port,
    answers,
    stall(): void {
      isStalled = true;
    },
    /** Stalls at the next such request, or just after it. With `isAlone`, other connections go on. */
    stallAt: (request: RegExp, holds: "request" | "reply", { isAlone = false } = {}) =>
      new Promise<void>((sprung) => {
        trap = { request, holds, isAlone, sprung };
      }),
    restore(): void {
      isStalled = false;
      trapped.clear();
      for (const deliver of held) deliver();
      held = [];
    },
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
