import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const CHROMIUM = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

export const launchBrowser = () =>
  chromium.launch({
    executablePath: CHROMIUM,
    // The ROS tests' preloaded libraries are not meant for it.
    env: { ...process.env, LD_PRELOAD: "", LD_LIBRARY_PATH: "" },
    args: ["--disable-gpu", "--disable-quic"],
  });
