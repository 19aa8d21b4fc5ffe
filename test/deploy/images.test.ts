import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startTestRobot } from "../motion/test-robot.ts";
import { BLOCK, connectAgent, isFallback, isSuccess, keepCalling } from "../scale/agent.ts";
import { farMachine } from "../scale/far-machine.ts";
import { Fleet, until } from "../scale/fleet.ts";
import { describeNeeding } from "../support/needs.ts";
import { Compose } from "./compose.ts";
import { playScenario } from "./scenario.ts";

const MODELS = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "robot-control/models");
const URL = "http://127.0.0.1:8000/mcp";
const MINUTES = 60_000;

const describeWithImages = describeNeeding(Boolean(process.env.ROBOT_TEST_IMAGES), "Run scripts/test-images.", {
  requiredInCi: false,
});

function project(fleet: Fleet, file: string, ...lines: string[]) {
  const compose = new Compose(fleet, file);
  const data = join(compose.folder, "data");
  compose.writeEnv(`COMPOSE_FILE=${file}`, `DATA_DIR=${data}`, ...lines);
  onTestFinished(() => compose.down().then(() => {}), 2 * MINUTES);
  const command = (args: string) => compose.run("mcp", ["robot_control", ...args.split(" ")]).succeeded();
  return { compose, data, command };
}

function newFleet(): Fleet {
  const fleet = new Fleet();
  chmodSync(fleet.folder, 0o755);
  onTestFinished(() => fleet.close());
  return fleet;
}

describeWithImages("the compose files' services, from their images", () => {
  beforeAll(() => {
    // A network within the namespace, so that DDS finds its peers by multicast, as on a robot.
    const steps = [
      "link add lan type veth peer name lan-end",
      "address add 10.99.0.1/24 dev lan",
      "link set lan-end up",
      "link set lan up",
      "route add 224.0.0.0/4 dev lan",
    ];
    for (const step of steps) execFileSync("ip", step.split(" "));
    delete process.env.ROS_AUTOMATIC_DISCOVERY_RANGE;
  });

  test(
    "the robot plays the demo, with drivers that run as another user, and keeps its state",
    async () => {
      const { compose, data, command } = project(newFleet(), "compose.yaml", "ROBOT_CONTROL_PRESET=rosmaster-m3-pro");
      // There is no internet in here, so the weights are put where a download leaves them.
      cpSync(MODELS, join(data, ".cache/robot-control/models"), { recursive: true });
      const robot = startTestRobot(30);
      onTestFinished(robot.close);
      await robot.order({ camera: { rate_hz: 15, noisy: true } });
      await compose.up();
      const agent = await connectAgent(URL);
      const isWhole = async () => {
        const { vision, watchdog, sensors } = await agent.call("GetStatus");
        return vision?.detector_state === "ready" && watchdog && sensors.depth.state === "ok";
      };
      await until("all is there", isWhole);
      for (const name of ["camera", "vision", "pose-resolver", "watchdog", "motion", "mcp"]) {
        expect([name, await compose.checkHealth(name)]).toEqual([name, 0]);
      }
      if ((await command("--help")).includes("doctor")) console.log(await command("doctor"));
      for (const picture of await playScenario(command)) expect(statSync(picture).uid).toBe(1000);
      expect(await robot.order()).toMatchObject({ x: expect.closeTo(0.5, 1), yaw: expect.closeTo(Math.PI / 2, 1) });

      const moving = agent.call("Move", { direction: "forward", distance: 4 });
      // By the distance, as the base may still be creeping from the turn before this move has begun.
      await until("the base drives", async () => (await robot.order()).y > 0.05);
      const statuses = await compose.down();
      expect(Object.keys(statuses)[0]).toBe("motion");
      expect(new Set(Object.values(statuses))).toEqual(new Set([0]));
      const { code, reason } = await moving;
      expect([code, (await robot.order()).at_rest], reason).toEqual(["cancelled", true]);
      expect(await compose.checkHealth("motion")).toBe(1);

      await compose.up();
      await command("estop");
      await compose.down();
      await compose.up();
      await until("all is there again", () => isWhole().catch(() => false));
      expect(await agent.call("Move", { direction: "forward", distance: 0.1 })).toMatchObject({ code: "estop" });
      await command("estop --release");
      expect(isSuccess(await agent.call("Move", { direction: "forward", distance: 0.1 }))).toBe(true);
    },
    10 * MINUTES,
  );

  test(
    "the simulator plays the demo",
    async () => {
      const { compose, command } = project(newFleet(), "compose.sim.yaml", "ROBOT_CONTROL_VISION_DETECTOR=none");
      await compose.up();
      expect(await compose.checkHealth("mcp")).toBe(0);
      expect((await playScenario(command)).map(existsSync)).toEqual([true, true, true]);
    },
    5 * MINUTES,
  );

  test(
    "the GPU box spreads calls over its replicas, and loses none when one is killed",
    async () => {
      const fleet = newFleet();
      const { compose: box } = project(fleet, "compose.gpu-box.yaml");
      await box.run("keys").succeeded();
      const shared = [readFileSync(join(box.folder, "keys/token.env"), "utf8"), "ROBOT_CONTROL_VISION_DETECTOR=none"];
      box.writeEnv("COMPOSE_FILE=compose.gpu-box.yaml", ...shared);
      // Each replica has a network of its own, and dnsmasq stands for Docker's name server.
      const machines = [await farMachine(fleet), await farMachine(fleet), await farMachine(fleet)];
      const replicas = await Promise.all(machines.map(({ prefix }) => box.start("vision", prefix).ready()));
      expect(await box.checkHealth("vision", machines[0]!.prefix)).toBe(0);
      const records = machines.map(({ ip }) => `--host-record=vision,${ip}`);
      fleet.spawn([
        "dnsmasq",
        "-kRh",
        "--conf-file",
        "--pid-file",
        "--bind-interfaces",
        "-a",
        "127.0.0.11",
        ...records,
      ]);
      box.start("proxy");

      const sim = project(fleet, "compose.sim.yaml", ...shared, "ROBOT_CONTROL_GRPC_VISION_REPLICAS=10.99.0.1:8052");
      cpSync(join(box.folder, "keys/cert.pem"), join(sim.compose.folder, "keys/cert.pem"));
      await sim.compose.up();
      const agent = await connectAgent(URL);
      await until("the box answers", async () => !isFallback(await agent.call("GetBbox", BLOCK)));
      const load = keepCalling(6, () => agent.call("GetBbox", BLOCK));
      await until("each replica has answered", () => replicas.every(({ stderr }) => stderr.includes('"Locate"')));
      box.signal(replicas[0]!, "SIGKILL");
      const count = load.answers.length;
      await until("calls go on", () => load.answers.length > count + 30);
      const results = (await load.stop()).map(({ value }) => value);
      expect(results.filter((result) => !isSuccess(result) || isFallback(result))).toEqual([]);

      await box.down();
      expect(isFallback(await agent.call("GetBbox", BLOCK))).toBe(true);
    },
    5 * MINUTES,
  );
});
