import { z } from "zod";
import type { ToolDefinition } from "../definition.ts";
import { picturePath, resultWith, size } from "../results.ts";

export const SeeWhat = {
  title: "Look",
  description:
    "Takes a fresh picture with the robot's camera and shows it to you. Use it to describe the scene, and to check the way before and after a move.",
  effect: "reads",
  needs: ["camera"],
  isAlwaysOffered: true,
  input: z.strictObject({}),
  output: resultWith({
    image: picturePath,
    ...size,
    age_ms: z.number().describe("The time since the picture arrived from the camera."),
  }),
} satisfies ToolDefinition;
