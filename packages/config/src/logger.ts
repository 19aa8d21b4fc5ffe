import { logFields } from "@robot-control/telemetry";
import { type DestinationStream, type Logger, pino } from "pino";
import { secretHider } from "./secrets.ts";
import { type Settings, settingsWith } from "./settings.ts";

export type { Logger };

const SECRET_FIELDS = ["api_key", "apiKey", "token", "operator_token", "authorization"];

/** Logs lines of JSON to standard error, as standard output is for results. */
export function createLogger(settings: Settings = settingsWith(), stream: DestinationStream = process.stderr): Logger {
  return pino(
    {
      level: settings.log.level,
      base: null,
      mixin: logFields,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      redact: { paths: SECRET_FIELDS.flatMap((field) => [field, `*.${field}`]), censor: "[redacted]" },
      // By value too, since providers quote the key in their error messages.
      hooks: { streamWrite: secretHider(settings) },
    },
    stream,
  );
}

/** For tests, and for commands that have nothing to log. */
export const silentLogger: Logger = pino({ level: "silent" });
