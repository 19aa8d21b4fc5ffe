// Place points. Name the parts to run, or none for all: speed, scenes, frames, whole.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { settingsWith, silentLogger } from "@robot-control/config";
import { FrameSchema, Relation } from "@robot-control/contracts/common";
import { PoseService } from "@robot-control/contracts/pose";
import { toWireDepth, toWireIntrinsics, toWireTransform } from "@robot-control/frames";
import { transformPoint, unproject } from "@robot-control/geometry";
import { Scene, startPoseResolver } from "@robot-control/pose-resolver";
import { connect } from "@robot-control/rpc";
import { DEFAULT_LENS, DEFAULT_WORLD } from "@robot-control/sim";
import { type Placer, scoreOnOsd } from "../place/osd-frames.ts";
import { placeIn } from "../place/place-in.ts";
import { look, scoreOnSimScenes } from "../place/sim-scenes.ts";
import { SHARED_DATA } from "../support/shared-data.ts";
import { type SimSuite, startSimSuite } from "../support/sim-suite.ts";

const OFFSET_PX = 40;
const share = (part: number, whole: number) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;

async function medianMs(work: () => unknown) {
  const times = [];
  for (let run = 0; run < 60; run++) {
    const startMs = performance.now();
    await work();
    times.push(performance.now() - startMs);
  }
  return times.slice(10).sort((a, b) => a - b)[25]!;
}

async function speed() {
  const service = await startPoseResolver({
    settings: settingsWith(),
    log: silentLogger,
    listen: "127.0.0.1:0",
  });
  const client = connect(PoseService, service.address);
  const rows = [];
  for (const [width, height] of [
    [640, 480],
    [1280, 720],
    [1920, 1080],
  ] as const) {
    const { scene, boxOf } = look(DEFAULT_WORLD, {
      ...DEFAULT_LENS,
      width,
      height,
      focalPx: (560 * width) / 640,
      pitchRad: 0.4,
    });
    const { depth, baseFromCamera } = scene;
    const placement = { relation: Relation.RIGHT_OF, anchors: [boxOf(1)!] };
    const frame = create(FrameSchema, {
      width,
      height,
      depth: toWireDepth(depth.values, depth.scaleM),
      intrinsics: toWireIntrinsics(depth.camera),
      baseFromCamera: toWireTransform(baseFromCamera),
    });
    const ask = (sent = frame) =>
      client.findPlace({ frame: sent, placement, objectRadiusM: 0.025 }, { timeoutMs: 10_000 });
    if (!(await ask()).point) throw new Error("The benchmark's scene has no spot.");
    const placementMs = await medianMs(() => placeIn(new Scene(depth, baseFromCamera), placement));
    const rpcMs = await medianMs(ask);
    const refusalMs = await medianMs(() => ask({ ...frame, width: 5000 }));
    rows.push({ size: `${width}×${height}`, pixels: (width * height) / (640 * 480), placementMs, rpcMs, refusalMs });
  }
  console.table(
    rows.map((row) => ({
      size: row.size,
      "× pixels": row.pixels,
      "placement, ms": +row.placementMs.toFixed(1),
      "× time": +(row.placementMs / rows[0]!.placementMs).toFixed(2),
      "whole RPC, ms": +row.rpcMs.toFixed(1),
      "refusing it as too large, ms": +row.refusalMs.toFixed(1),
    })),
  );
  client.close();
  await service.close();
}

function scenes() {
  for (const maxTableDepthM of [0.3, 0.6]) {
    const score = scoreOnSimScenes(500, maxTableDepthM);
    console.log(`Seeded scenes, with tables up to ${maxTableDepthM} m deep:
  a spot in ${share(score.returned, score.asked)}, at worst ${(1000 * score.worstHeightM).toFixed(2)} mm off the surface
  footprints that touch a thing: ${score.touching}; that overhang the edge: ${score.overhanging}
  far spots that the suggested moves bring into reach: ${share(score.broughtIntoReach, score.far)}
  moves were suggested for ${score.advised}, and ${score.warned} of those came with a warning of a small gap`);
  }
}

async function report(name: string, place: Placer, isAsked?: Parameters<typeof scoreOnOsd>[1]) {
  if (!existsSync(SHARED_DATA)) return console.log(`${name}: skipped, as ../shared/data is not there.`);
  const score = await scoreOnOsd(place, isAsked);
  console.log(
    `${name}: right ${share(score.right, score.returned)}; returned where one exists ${share(score.returnedWhereExisting, score.existing)}`,
  );
}

/** What a model that names a pixel would do at its best: a fixed step from the box, at the depth that is there. */
const fixedOffset: Placer = ({ depth, baseFromCamera }, { box }, { dx, dy }) => {
  const column = Math.round((box.x1 + box.x2) / 2 - dy * ((box.x2 - box.x1) / 2 + OFFSET_PX));
  const row = Math.round((box.y1 + box.y2) / 2 - dx * ((box.y2 - box.y1) / 2 + OFFSET_PX));
  const value = column >= 0 && column < depth.camera.width && depth.values[row * depth.camera.width + column];
  return value
    ? transformPoint(baseFromCamera, unproject(depth.camera, [column, row], value * depth.scaleM))
    : undefined;
};

async function frames() {
  await report(
    "True boxes",
    ({ depth, baseFromCamera }, { box }, { relation }) =>
      placeIn(new Scene(depth, baseFromCamera), { relation, anchors: [box] }).spot?.point,
  );
  await report(`True boxes, and a fixed offset of ${OFFSET_PX} px`, fixedOffset);
}

async function whole() {
  let open: { name: string; suite: SimSuite } | undefined;
  const throughMcp: Placer = async ({ name }, { phrase }, { words }) => {
    if (open?.name !== name) {
      await open?.suite.close();
      open = { name, suite: await startSimSuite({ vision: {} }, { frames: join(SHARED_DATA, "rgbd", name) }) };
    }
    const { target_point: point } = await open.suite.call("GetPlacePoint", { query: `${words} the ${phrase}` });
    return point && [point.x, point.y, point.z];
  };
  await report("Phrases, through MCP and Local vision", throughMcp, ({ phrase }) => phrase !== undefined);
  await open?.suite.close();
}

const asked = process.argv.slice(2);
for (const part of [speed, scenes, frames, whole]) if (asked.length === 0 || asked.includes(part.name)) await part();
