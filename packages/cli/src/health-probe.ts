// A container's health check: `health-probe.js URL`, or `health-probe.js HOST:PORT` for plain gRPC.
// It runs twice a minute in every container, so it loads no library: they would cost ten times the processor time.
import { get } from "node:http";
import { connect } from "node:http2";

const TIMEOUT_MS = 4000;
/** gRPC's frames around an empty HealthCheckRequest, and around a HealthCheckResponse of SERVING. */
const [REQUEST, SERVING] = [Buffer.from("0000000000", "hex"), Buffer.from("00000000020801", "hex")];

function end(problem?: string): never {
  if (problem) console.error(problem);
  process.exit(problem ? 1 : 0);
}

const [target = ""] = process.argv.slice(2);
setTimeout(() => end(`${target} did not answer.`), TIMEOUT_MS);
process.on("uncaughtException", ({ message }) => end(message));

if (target.startsWith("http:")) {
  get(target, async (response) => end(response.statusCode === 200 ? undefined : `${await response.toArray()}`));
} else {
  const headers = { ":method": "POST", ":path": "/grpc.health.v1.Health/Check", "content-type": "application/grpc" };
  const call = connect(`http://${target}`).request({ ...headers, te: "trailers" });
  end(SERVING.equals(Buffer.concat(await call.end(REQUEST).toArray())) ? undefined : `${target} is not serving.`);
}
