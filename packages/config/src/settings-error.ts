/** Settings that cannot be used. The message lists every problem, each with where it is and its cure. */
export class SettingsError extends Error {
  constructor(...problems: string[]) {
    super(problems.join("\n"));
    this.name = "SettingsError";
  }
}
