import { Direction, SensorState } from "@robot-control/contracts/common";
import type { MotionService } from "@robot-control/contracts/motion";
import type { FeedStatus } from "@robot-control/ros";
import { type Handlers, RpcError, Status } from "@robot-control/rpc";
import { largestMove } from "./control/plan.ts";
import type { Estop } from "./estop.ts";
import { CAUSES, type Mover } from "./mover.ts";
import { surroundings } from "./ros/surroundings.ts";
import type { Robot } from "./run-move.ts";

const STATES = { ok: SensorState.OK, silent: SensorState.SILENT, absent: SensorState.ABSENT };
const NO_COMMAND = { direction: Direction.UNSPECIFIED, distanceM: 0, angleRad: 0 };

export function motionHandlers(robot: Robot, mover: Mover, estop: Estop): Handlers<typeof MotionService> {
  const { motion } = robot.settings;
  return {
    async move({ command, requestId }, call, send) {
      const outcome = await mover.move(command ?? NO_COMMAND, requestId, call, (value) =>
        send({ event: { case: "progress", value } }),
      );
      send({ event: { case: "outcome", value: outcome } });
    },

    stop: () => ({ wasMoving: mover.stop(CAUSES.stop) }),

    setEstop({ release }) {
      try {
        if (!release) return { warning: estop.latch(), estop: true };
        estop.release();
      } catch (error) {
        throw new RpcError(Status.FAILED_PRECONDITION, (error as Error).message);
      }
      return { estop: estop.isLatched };
    },

    getActivity: () => ({ moving: mover.isMoving, stillForS: mover.stillForS }),

    getSurroundings: () => ({
      ...surroundings(robot.sensors, robot.settings),
      moving: mover.isMoving,
      estop: estop.isLatched,
    }),

    async getStatus() {
      const { pose, odometry, scan } = await robot.sensors.status();
      const sensor = (name: string, topic: string, { state, ageS }: FeedStatus) => ({
        name,
        topic,
        state: STATES[state],
        ageS,
      });
      return {
        pose: pose && { xM: pose.x, yM: pose.y, yawRad: pose.yaw },
        moving: mover.isMoving,
        estop: estop.isLatched,
        limits: {
          speedMS: motion.speed_m_s,
          accelerationMS2: motion.acceleration_m_s2,
          turnSpeedRadS: motion.turn_speed_rad_s,
          turnAccelerationRadS2: motion.turn_acceleration_rad_s2,
          maxDistanceM: largestMove("drive", motion),
          maxAngleRad: largestMove("turn", motion),
          maxDurationS: motion.max_duration_s,
        },
        sensors: [sensor("odometry", motion.odom_topic, odometry), sensor("scan", motion.scan_topic, scan)],
        drive: motion.drive,
        watchdog: robot.heartbeat.hasWatchdog,
      };
    },
  };
}
