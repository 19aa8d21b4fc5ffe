import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { loadSettings } from "./load.ts";
import { settingsWith } from "./settings.ts";
import { SettingsError } from "./settings-error.ts";
import { presets } from "./sources/presets.ts";

const folder = mkdtempSync(join(tmpdir(), "settings-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const fromYaml = (text: string | Buffer) => loadSettings({ env: {}, configFile: file("robot.yaml", text) });
const fromInfo = (text: string | Buffer) => loadSettings({ env: {}, robotInfoFile: file("robot_info.json", text) });

test("with nothing set, the defaults are the interface's", () => {
  expect(loadSettings({ env: {} }).settings).toMatchObject({
    mcp: { host: "127.0.0.1", port: 8000 },
    vision: { mode: "Local", detector: "owlvit-siglip2" },
    motion: { speed_m_s: 0.2, max_distance_m: 5, max_angle_deg: 720, lidar: "auto" },
    pose: { target_circle: 10 },
  });
});

test("flags beat the environment, then the file, robot_info.json and the preset; each says where it was set", () => {
  const configFile = file(
    "robot.yaml",
    "mcp:\n  port: 1\n  host: a\nvision:\n  model: file\nmotion:\n  drive: ackermann",
  );
  const robotInfoFile = file("robot_info.json", '{"Vision_MODEL": "info", "Vision_BASE_URL": "http://127.0.0.1/v1"}');
  const { settings, sources } = loadSettings({
    flags: [{ name: "mcp.port", value: "3", source: "--port" }],
    env: { ROBOT_CONTROL_MCP_PORT: "2", ROBOT_CONTROL_MCP_HOST: "b", ROBOT_CONTROL_PRESET: "ROSMASTER M1" },
    configFile,
    robotInfoFile,
  });
  expect(settings).toMatchObject({
    mcp: { port: 3, host: "b" },
    vision: { model: "file", mode: "OnlyOnline" },
    motion: { drive: "ackermann" },
    ros: { domain_id: 61 },
  });
  expect(sources).toMatchObject({
    "mcp.port": "--port",
    "mcp.host": "ROBOT_CONTROL_MCP_HOST",
    "vision.model": `${configFile}, line 5`,
    "vision.base_url": robotInfoFile,
    "ros.domain_id": "the rosmaster-m1 preset",
  });
});

describe("the settings file", () => {
  const clean = "motion:\n  speed_m_s: 0.1\nvision:\n  model: 2.50\n  api_key: 00123\n  mode: Hybrid\n";

  test("keeps text that looks like a number", () => {
    expect(fromYaml(clean).settings.vision).toMatchObject({ model: "2.50", api_key: "00123" });
  });

  test.each([
    ["Windows line ends and a BOM", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["no-break spaces", clean.replaceAll(" ", "\u00A0")],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["a comment in another encoding", Buffer.from(`# vitesse réduite\n${clean}`, "latin1")],
    ["quoted numbers and another letter case", clean.replace("0.1", '"0.1"').replace("Hybrid", "hybrid")],
    ["empty sections, empty values and markers", `---\n${clean}  base_url:\ncamera:\npose: {}\n---\n`],
  ])("reads the same with %s", (_, text) => {
    expect(fromYaml(text).settings).toEqual(fromYaml(clean).settings);
  });

  test.each(["", "# nothing yet\n"])("may be empty: %j", (text) => {
    expect(fromYaml(text).settings).toEqual(settingsWith());
  });

  test("paths start from the file's folder, or from home", () => {
    expect(fromYaml("pictures:\n  dir: shots\n  latest_dir: ~/cache").settings.pictures).toMatchObject({
      dir: join(folder, "shots"),
      latest_dir: join(homedir(), "cache"),
    });
  });

  test.each([
    ["motion:\n  sped_m_s: 1", /line 2: there is no setting motion.sped_m_s. Did you mean speed_m_s/],
    ["motion:\n  speed: 1", /Did you mean speed_m_s/],
    ["camera:\n  target_circle: 1", /Did you mean target_circle, indented under "pose:"/],
    ["moton:\n  speed_m_s: 1", /no section "moton". Did you mean motion\?/],
    ["vision.mode: Local", /Did you mean mode, indented under "vision:"/],
    ["motion:\n  speed_m_s:0.1", /with a space after the colon/],
    ["motion:\n  speed_m_s: 0,2", /line 2: motion.speed_m_s is "0,2": expected a plain number/],
    ["motion:\n  speed_m_s: -1", /motion.speed_m_s is "-1": expected number to be >0/],
    ["motion:\n  lidar: maybe", /expected one of "auto"\|"required"\|"none"/],
    ["motion:\n\tspeed_m_s: 1", /line 2: not YAML. Tabs/],
    ["mcp:\n  port: 1\n  port: 2", /line 3: not YAML. Map keys must be unique/],
    ["vision:\n  model: “qwen”", /curly/],
    ["pose:\n  reach_min_x_m: 1", /reach_min_x_m is above pose.reach_max_x_m/],
    ["log:\n  level: info\n---\nmcp:\n  port: 1", /second YAML document/],
    ["x".repeat(300_000), /larger than 256 KB/],
  ])("names the cause in case %#", (text, message) => {
    expect(() => fromYaml(text)).toThrow(message);
  });

  test.each(["sk-hush hush", '"sk-hush" x', "*sk-hush", "[sk-hush", "|sk-hush"])("never repeats the key %s", (key) => {
    expect(() => fromYaml(`vision:\n  api_key: ${key}\n`)).toThrow(/^(?!.*hush).*line \d/);
  });

  test("any text gives settings or a SettingsError", () => {
    const pieces = [
      "mcp",
      "port",
      "allowed_hosts",
      ":",
      ": ",
      "\n",
      "\n  ",
      "- ",
      "[",
      "]",
      "{",
      "&a ",
      "*a",
      "1",
      "? ",
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (parts) => {
        try {
          fromYaml(`mcp:\n  ${parts.join("")}`);
        } catch (error) {
          expect(error).toBeInstanceOf(SettingsError);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe("the environment", () => {
  test("gives lists, booleans and the token; an empty variable is unset", () => {
    const { settings } = loadSettings({
      env: {
        ROBOT_CONTROL_MCP_DISABLED_TOOLS: "Move, Rotate",
        ROBOT_CONTROL_TTS_COMMAND: '["say", "a b"]',
        ROBOT_CONTROL_TTS_ENABLED: "yes",
        ROBOT_CONTROL_TOKEN: "secret",
        ROBOT_CONTROL_MCP_PORT: "",
      },
    });
    expect(settings).toMatchObject({
      mcp: { disabled_tools: ["Move", "Rotate"], token: "secret", port: 8000 },
      tts: { command: ["say", "a b"], enabled: true },
      grpc: { token: "secret" },
    });
  });

  test("a mistyped variable is refused, and a stranger only noted", () => {
    expect(() => loadSettings({ env: { ROBOT_CONTROL_VISON_MODE: "Local" } })).toThrow(
      "Did you mean ROBOT_CONTROL_VISION_MODE?",
    );
    expect(loadSettings({ env: { ROBOT_CONTROL_CHECKOUT: "/src" } }).warnings).toEqual([
      expect.stringContaining("ROBOT_CONTROL_CHECKOUT"),
    ]);
  });

  test("ROS_DOMAIN_ID beats a preset's", () => {
    expect(loadSettings({ env: { ROS_DOMAIN_ID: "7" }, preset: "m3pro" }).settings.ros.domain_id).toBe(7);
  });
});

describe("robot_info.json", () => {
  const vision = { api_key: "sk-hush", base_url: "https://models.example/v1", model: "openai/qwen-vl-max" };
  const flat = { Vision_API_KEY: vision.api_key, Vision_BASE_URL: vision.base_url, Vision_MODEL: vision.model };

  test.each([
    ["nested", JSON.stringify({ name: "小车", text_LLM: { model: "other" }, vision_LLM: vision })],
    ["flat", JSON.stringify({ ...flat, API_KEY: "other" })],
    ["edited by hand", `\uFEFF// mine\r\n${JSON.stringify(flat, null, "\t").replace(/"\n}/, ' ",\n}')}`],
  ])("is read when %s", (_, text) => {
    expect(fromInfo(text).settings.vision).toMatchObject({ ...vision, mode: "OnlyOnline" });
  });

  test("that was never filled in leaves vision local, and says so", () => {
    const { settings, warnings } = fromInfo('{"vision_LLM": {"api_key": "", "base_url": "", "model": null}}');
    expect(settings.vision.mode).toBe("Local");
    expect(warnings).toEqual([expect.stringContaining("names no endpoint")]);
  });

  test.each([
    ['{"Vision_API_KEY": "sk-hush" "x": 1}', /^(?!.*hush).*not JSON.* at 1:30/],
    ["[]", /expected one object/],
    [JSON.stringify({ ...flat, vision_LLM: { model: "other" } }), /vision_LLM.model and Vision_MODEL differ/],
  ])("names the cause in %s", (text, message) => {
    expect(() => fromInfo(text)).toThrow(message);
  });
});

test.each(Object.keys(presets))("the preset %s is valid, and all of it applies", (preset) => {
  const { pictures: _, ...rest } = presets[preset]!;
  expect(loadSettings({ env: {}, preset }).settings).toMatchObject(rest);
});

test("an unknown preset lists the known ones", () => {
  expect(() => loadSettings({ env: {}, preset: "r2d2" })).toThrow(/rosmaster-m1.*turtlebot4/);
});
