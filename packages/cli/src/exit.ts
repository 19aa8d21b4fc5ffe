import { EXIT_FAILED, EXIT_WRONG_CALL, UsageError } from "./usage-error.ts";

/** Only a bug's stack is of use to anybody. */
const isBug = (error: Error): boolean => error instanceof TypeError || error instanceof ReferenceError;

export function exitWithError(error: Error): never {
  console.error(isBug(error) ? error.stack : error.message);
  process.exit(error instanceof UsageError || error.name === "SettingsError" ? EXIT_WRONG_CALL : EXIT_FAILED);
}
