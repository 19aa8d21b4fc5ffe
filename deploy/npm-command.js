#!/usr/bin/env node
// The package's `robot_control`. npx runs it in a checkout too, where the workspaces are the ones to use.
import { existsSync } from "node:fs";

const inCheckout = new URL("../packages/cli/dist/main.js", import.meta.url);
await import(existsSync(inCheckout) ? inCheckout : "../dist/node_modules/@robot-control/cli/dist/main.js");
