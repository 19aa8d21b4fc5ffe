import type { Settings } from "@robot-control/config";
import type { Ros } from "@robot-control/ros";
import { type Finding, fail, ok, warn } from "./finding.ts";
import { isRobots } from "./graph.ts";
import type { Heard } from "./listen.ts";
import { type Cast, ROLES, type Role, topicOf } from "./roles.ts";

const NO_DATA_CURE =
  "Check the device and its driver's log. If the driver runs in a container or as another user, DDS's shared memory lists topics and delivers nothing: share the host's IPC, or use UDP only.";

function judgeStream(
  { name, minRateHz }: Role,
  { topic, type, reliable, last, rateHz, lagS, isFrozen }: Heard,
): Finding {
  if (!last) return fail(name, `${topic} is listed but silent.`, NO_DATA_CURE);
  if (isFrozen && minRateHz > 0) return fail(name, `${topic} is frozen: it repeats one stamp.`, "Restart its driver.");
  const size = "encoding" in last ? `, ${last.width}×${last.height} ${last.encoding}` : "";
  const age = minRateHz > 0 ? `, ${Math.round(1000 * lagS)} ms old` : "";
  const facts = `${topic}: ${type.split("/").at(-1)}${size}, ${rateHz.toFixed(1)} Hz, ${reliable ? "reliable" : "best effort"}${age}.`;
  if (rateHz >= minRateHz) return ok(name, facts);
  const cure = reliable
    ? "Raise the driver's rate, or lower its resolution."
    : "Best effort loses large messages. Publish it as reliable, or use its compressed topic.";
  return warn(name, `${facts} That is under the ${minRateHz} Hz that is needed.`, cure);
}

function judgeAbsence(ros: Ros, settings: Settings, role: Role, standIn: Heard | undefined): Finding {
  const { name, loss, setting } = role;
  const [topic, settingName] = [topicOf(settings, role), `${setting.section}.${setting.key}`];
  const wrongType = ros.publishersOf(topic).find(isRobots)?.type;
  const problem = wrongType
    ? `${topic} carries ${wrongType}, and not ${role.types[0]}.`
    : `${topic} is absent: nothing publishes it.`;
  if (standIn) {
    const finding = fail(
      name,
      `${problem} The robot has it under another name, ${standIn.topic}.`,
      `Set ${settingName} to ${standIn.topic}.`,
    );
    return { ...finding, settings: { [setting.section]: { [setting.key]: standIn.topic } } };
  }
  const cure = `Start its driver, or set ${settingName}.`;
  const isRequired = !loss || (name === "scan" && settings.motion.lidar === "required");
  return isRequired
    ? fail(name, problem, cure)
    : warn(name, `${problem} The robot works without it, but for ${loss}.`, cure);
}

/** Judges each topic that the services read. Where one is absent, the later checks go on with its likeliest stand-in. */
export function checkTopics(
  ros: Ros,
  settings: Settings,
  heard: readonly Heard[],
): { findings: Finding[]; cast: Cast } {
  const findings: Finding[] = [];
  const cast: Cast = {};
  for (const role of ROLES) {
    const isOfNoUse =
      (role.name.endsWith("_info") && !cast.depth) || (role.name === "scan" && settings.motion.lidar === "none");
    if (isOfNoUse) continue;
    const topic = topicOf(settings, role);
    const ofType = heard.filter(({ type }) => role.types.includes(type));
    const named = ofType.find(
      (other) => other.topic.replace(/\/compressed(Depth)?$/, "") === topic || other.topic === topic,
    );
    const worth = (other: Heard): number => role.fit(other, cast) * (other.last ? 10 : 1);
    const chosen = named ?? ofType.filter(worth).sort((a, b) => worth(b) - worth(a))[0];
    if (!named) findings.push(judgeAbsence(ros, settings, role, chosen));
    if (!chosen) continue;
    findings.push(judgeStream(role, chosen));
    cast[role.name] = chosen;
  }
  return { findings, cast };
}
