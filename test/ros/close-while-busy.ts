// Opens and closes ROS nodes while the event loop has work in each of its phases. It prints how many it closed.
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { connectRos } from "@robot-control/ros";

const [domainId, rounds] = process.argv.slice(2).map(Number);

let isBusy = true;
const keepBusy = (schedule: (work: () => void) => unknown): unknown => isBusy && schedule(() => keepBusy(schedule));
const server = createServer((socket) => socket.on("error", () => {}).end("hello")).listen(0, "127.0.0.1");
await once(server, "listening");

let closed = 0;
for (let round = 0; round < rounds!; round++) {
  const nodes = await Promise.all(["one", "other"].map((nodeName) => connectRos({ nodeName, domainId })));
  keepBusy(setImmediate);
  keepBusy(setTimeout);
  const socket = connect((server.address() as AddressInfo).port, "127.0.0.1");
  await once(socket, "data");
  socket.destroy();
  await Promise.all(
    nodes.map((node) => {
      setImmediate(() => {});
      return node.close().then(() => closed++);
    }),
  );
}
isBusy = false;
server.close();
console.log(closed);
