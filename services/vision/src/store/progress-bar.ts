import { SingleBar } from "cli-progress";
import { type Model, WEIGHTS_NAME } from "./catalogue.ts";
import { megabytes } from "./store.ts";

/** Goes to standard error, as a line now and then if that is a file. It shows nothing until its first update. */
export function progressBar({ id, files }: Model): { update(bytes: number): void; stop(): void } {
  const total = files[WEIGHTS_NAME]!.bytes;
  const bar = new SingleBar({
    format: `Downloading ${id} [{bar}] {value} of {total} MB`,
    barsize: 24,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  return {
    update(bytes) {
      if (bar.isActive) bar.update(megabytes(bytes));
      else bar.start(megabytes(total), megabytes(bytes));
      if (bytes >= total) bar.stop();
    },
    stop: () => bar.stop(),
  };
}
