import { GoalFrame, type GoTo } from "@robot-control/contracts/skills";
import { movedBy, ORIGIN } from "@robot-control/kinematics";
import { answerOf, ToolFailure } from "@robot-control/peers";
import type { Task } from "./task.ts";

export const goTo =
  ({ x, y, yaw, frame }: GoTo): Task =>
  async (work, findings) => {
    findings.trip = {};
    const { pose, odometry, localised } = await work.fix();
    if (frame === GoalFrame.MAP && !localised) {
      throw new ToolFailure(
        "not_localised",
        "The robot is not localised on a map. Start its localiser and give it its pose, or use another frame.",
      );
    }
    const origin = frame === GoalFrame.MAP ? ORIGIN : frame === GoalFrame.ODOM ? odometry : pose;
    const placed = movedBy(origin, { x, y, yaw: yaw ?? 0 });
    const goal = { ...placed, yaw: yaw === undefined ? undefined : placed.yaw };
    findings.trip = { goal, isOnMap: frame === GoalFrame.MAP };
    await work.travel([goal]);
  };

export const goToPlace =
  (location: string): Task =>
  async (work, findings) => {
    findings.trip = {};
    const { places, fix } = answerOf(
      await work.call().ask(work.context.peers.world, (world, options) => world.getPlaces({ location }, options)),
    );
    const { x, y, yaw } = places[0]!.pose!;
    findings.trip = { goal: { x, y, yaw }, isOnMap: work.note(fix!).localised };
    await work.travel([{ x, y, yaw }]);
    findings.notes.push(`This is "${places[0]!.name}".`);
  };
