"""A stand-in for Nav2, on rclpy. It ends when its standard input does.

Each line of input is a JSON order, with any of "active", "shift_m" (how far along the map's x it moves each goal),
"abort" (an error code to end the goals with), "pause" (end them, and send no zero), and, as another client would,
"goal" (an action's name, x and y) and "cancel". Each is answered by one line of state.

Every action has NavigateToPose's type, as the tests' ROS has no other. Status and cancel are the same for all types.
"""

import json
import math
import queue
import sys
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import rclpy
from action_msgs.srv import CancelGoal
from lifecycle_msgs.msg import State
from lifecycle_msgs.srv import GetState
from nav2_msgs.action import NavigateToPose
from nav2_pilot import PERIOD_S, Pilot, Pose, yaw_of
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.task import Future

ACTIONS = ("follow_waypoints", "navigate_through_poses", "navigate_to_pose", "follow_path", "spin", "backup")
FEEDBACK_PERIOD_S = 0.01
NO_PROGRESS, NO_PATH = 105, 208
PATIENCE_S = 3.0
# Marks the goal that the navigator gives its controller.
INNER = "inner"


@dataclass
class Goal:
    action: str
    handle: ServerGoalHandle
    ended: Future = field(default_factory=Future)


class Nav2:
    def __init__(self, node: Node) -> None:
        self.is_done = False
        self._is_active = True
        self._shift_m = 0.0
        self._accepted = 0
        self._goal: Goal | None = None
        self._inner: list[Goal] = []
        self._progress: tuple[Pose, float] = ((0.0, 0.0, 0.0), 0.0)
        self._pilot = Pilot(node)
        self._servers = [self._serve(node, action) for action in ACTIONS]
        self._clients = {action: ActionClient(node, NavigateToPose, action) for action in ACTIONS}
        self._canceller = node.create_client(CancelGoal, "navigate_to_pose/_action/cancel_goal")
        node.create_service(GetState, "bt_navigator/get_state", self._get_state)
        node.create_timer(PERIOD_S, self._control)
        self._feedback = node.create_timer(FEEDBACK_PERIOD_S, self._give_feedback)
        self._feedback.cancel()
        self._orders: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._wake = node.create_guard_condition(self._obey)
        threading.Thread(target=self._read, daemon=True).start()

    def _serve(self, node: Node, action: str) -> ActionServer:
        async def execute(handle: ServerGoalHandle) -> NavigateToPose.Result:
            goal = Goal(action, handle)
            self._begin(goal)
            has_arrived, code = await goal.ended
            if handle.is_cancel_requested:
                handle.canceled()
            elif has_arrived:
                handle.succeed()
            else:
                handle.abort()
            return NavigateToPose.Result(error_code=code)

        return ActionServer(
            node,
            NavigateToPose,
            action,
            execute,
            goal_callback=lambda _: GoalResponse.ACCEPT if self._is_active else GoalResponse.REJECT,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def _get_state(self, _: GetState.Request, response: GetState.Response) -> GetState.Response:
        response.current_state.id = State.PRIMARY_STATE_ACTIVE if self._is_active else State.PRIMARY_STATE_INACTIVE
        return response

    def _begin(self, goal: Goal) -> None:
        request = goal.handle.request
        if request.behavior_tree == INNER:
            self._inner.append(goal)
            return
        # Whoever had a goal is told nothing but that it was aborted.
        self._end(False)
        self._goal, self._progress = goal, (self._pilot.pose, time.monotonic())
        self._accepted += 1
        target = request.pose.pose.position
        if request.pose.header.frame_id != "map" or not self._pilot.plan((target.x + self._shift_m, target.y)):
            self._end(False, NO_PATH)
        elif goal.action == "navigate_to_pose":
            self._feedback.reset()
            self._clients["follow_path"].send_goal_async(NavigateToPose.Goal(behavior_tree=INNER))

    def _end(self, has_arrived: bool, code: int = 0) -> None:
        if self._goal:
            self._goal.ended.set_result((has_arrived, code))
        self._goal = None
        self._feedback.cancel()

    def _control(self) -> None:
        if self._goal and self._goal.handle.is_cancel_requested:
            self._end(False)
        if not self._goal:
            while self._inner:
                self._inner.pop().ended.set_result((False, 0))
            self._pilot.idle()
            return
        if math.dist(self._pilot.pose, self._progress[0]) > 0.05:
            self._progress = (self._pilot.pose, time.monotonic())
        if self._pilot.follow(yaw_of(self._goal.handle.request.pose.pose.orientation)):
            self._end(True)
        elif time.monotonic() - self._progress[1] > PATIENCE_S:
            self._end(False, NO_PROGRESS)

    def _give_feedback(self) -> None:
        if self._goal:
            left_m = math.dist(self._pilot.pose[:2], self._pilot.path[-1])
            self._goal.handle.publish_feedback(NavigateToPose.Feedback(distance_remaining=left_m))

    def _read(self) -> None:
        for line in sys.stdin:
            self._orders.put(json.loads(line))
            self._wake.trigger()
        self._orders.put(None)
        self._wake.trigger()

    def _obey(self) -> None:
        while not self._orders.empty():
            order = self._orders.get()
            if order is None:
                self.is_done = True
                return
            self._is_active = order.get("active", self._is_active)
            self._shift_m = order.get("shift_m", self._shift_m)
            if "abort" in order or "pause" in order:
                self._end(False, order.get("abort", 0))
            if "pause" in order:
                self._pilot.fall_silent()
            if "cancel" in order:
                self._canceller.call_async(CancelGoal.Request())
            if "goal" in order:
                action, x, y = order["goal"]
                goal = NavigateToPose.Goal()
                goal.pose.header.frame_id = "map"
                goal.pose.pose.position.x, goal.pose.pose.position.y = float(x), float(y)
                self._clients[action].send_goal_async(goal)
            state = {"ready": self._pilot.is_ready, "has_goal": self._goal is not None, "accepted": self._accepted}
            print(json.dumps(state), flush=True)


def main() -> None:
    rclpy.init()
    node = Node("nav2_stand_in", start_parameter_services=False, enable_rosout=False)
    nav2 = Nav2(node)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    while not nav2.is_done:
        executor.spin_once()
    rclpy.shutdown()


if __name__ == "__main__":
    main()
