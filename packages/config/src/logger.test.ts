import { expect, test } from "vitest";
import { createLogger } from "./logger.ts";
import { settingsWith } from "./settings.ts";

test("no secret reaches the log, by field, inside a message or inside an error", () => {
  const lines: string[] = [];
  const settings = settingsWith({ vision: { api_key: 'sk-12"34\\5678' }, mcp: { token: "open-sesame" } });
  const log = createLogger(settings, { write: (line) => void lines.push(line) });

  log.info({ headers: { authorization: "Bearer somebody-elses" } }, "token open-sesame");
  log.child({ service: "vision" }).error(new Error(`Incorrect API key: ${settings.vision.api_key}`));

  expect(lines.join()).not.toMatch(/sesame|sk-12|somebody/);
  expect(lines.map((line) => JSON.parse(line).msg)).toEqual(["token [redacted]", "Incorrect API key: [redacted]"]);
});
