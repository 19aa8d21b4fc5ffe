import { z } from "zod";
import { direction, number, requestId, text } from "./arguments.ts";
import type { ToolDefinition } from "./definition.ts";
import { achieved, resultWith } from "./results.ts";

export const MAX_SPEECH_CHARACTERS = 2000;

const moved = resultWith({
  achieved,
  obstacle: z
    .object({ bearing_deg: z.number(), range_m: z.number() })
    .describe("With `blocked`: where it is. A bearing of 0 is ahead, and positive is to the left."),
  unguarded: z.boolean().describe("True if no lidar watched the move, or some of the way."),
  repeated: z.boolean().describe("True if this is the result of an earlier call with the same request_id."),
});

export const Move = {
  title: "Drive or turn",
  description:
    "Makes one straight drive or one turn on the spot with a real robot, and returns when it stands still. " +
    "A drive needs `distance` in metres; a turn needs `angle` in degrees. Make one move at a time. " +
    "If a move fails or is stopped, do not go on with your plan: read `reason` and `achieved` first.",
  effect: "moves",
  input: z.strictObject({
    direction: direction.describe(
      "`left` and `right` slide sideways, which only a holonomic base can. To turn, use `turn_left` or `turn_right`.",
    ),
    distance: number().default(0).describe("For a drive: metres, above zero. A turn ignores it."),
    angle: number().default(0).describe("For a turn: degrees, above zero. A drive ignores it."),
    request_id: requestId,
  }),
  output: moved,
} satisfies ToolDefinition;

export const Rotate = {
  title: "Turn",
  description:
    "Turns a real robot on the spot, and returns when it stands still. It is Move's turn, with a signed angle. If it fails or is stopped, do not go on with your plan.",
  effect: "moves",
  input: z.strictObject({
    angle: number().describe("Degrees: positive to the left, negative to the right."),
    request_id: requestId,
  }),
  output: moved,
} satisfies ToolDefinition;

export const Stop = {
  title: "Stop",
  description:
    "Stops the robot at once, whoever moved it. It is always safe to call. Call it first whenever anybody says to stop.",
  effect: "stops",
  // Not strict: no stray argument may keep a robot from stopping.
  input: z.object({}),
  output: resultWith({ was_moving: z.boolean().describe("True if a move was in progress.") }),
} satisfies ToolDefinition;

export const GetStatus = {
  title: "Check the robot",
  description:
    "Gives the robot's pose, whether it moves, its emergency stop, the limits of a move, and the health of each service and sensor. Use it when another tool fails as `unavailable`.",
  effect: "reads",
  input: z.strictObject({}),
  output: resultWith({
    pose: z
      .object({ x: z.number(), y: z.number(), yaw_deg: z.number() })
      .nullable()
      .describe("Metres and degrees in the odometry frame. Null without odometry."),
    moving: z.boolean().describe("True during a move."),
    estop: z.boolean().describe("True while the emergency stop is latched. Only a person can release it."),
    watchdog: z.boolean().describe("True if a watchdog would stop the base, should the motion service die."),
    drive: z.string().describe("differential, holonomic or ackermann."),
    limits: z
      .record(z.string(), z.number())
      .describe("Speeds, accelerations and the largest move, named with their units."),
    services: z
      .record(z.string(), z.object({ state: z.enum(["ok", "down", "off"]), detail: z.string().optional() }))
      .describe("Each service's health, by name."),
    sensors: z
      .record(
        z.string(),
        z.object({
          state: z.enum(["ok", "silent", "absent"]),
          age_ms: z.number().nullable(),
          topic: z.string(),
          fault: z.string().optional(),
        }),
      )
      .describe("Each sensor's health, by name."),
    vision: z.record(z.string(), z.string()).describe("The vision mode, model and detector in use."),
  }),
} satisfies ToolDefinition;

export const TTS = {
  title: "Speak",
  description:
    "Says a text aloud through the robot's speaker, in English or Chinese, and returns when it has been said.",
  effect: "speaks",
  input: z.strictObject({ text: text(MAX_SPEECH_CHARACTERS).describe("Plain words, with no markup.") }),
  output: resultWith({}),
} satisfies ToolDefinition;
