"""The planner, controller and smoother of the Nav2 stand-in. It knows only the map, so it drives into all else."""

import math
from collections import deque

import numpy as np
from geometry_msgs.msg import Quaternion, Twist
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

PERIOD_S = 0.05
SPEED_M_S, TURN_RAD_S = 0.26, 1.0
BRAKING_M_S2, BRAKING_RAD_S2 = 2.5, 3.2
TOLERANCE_M, TOLERANCE_RAD = 0.25, 0.25
TRAILING_ZEROS = 20
INFLATION_CELLS = 6
LOOKAHEAD_M = 0.25

Point = tuple[float, float]
Pose = tuple[float, float, float]


def yaw_of(rotation: Quaternion) -> float:
    return 2 * math.atan2(rotation.z, rotation.w)


def clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


class Pilot:
    def __init__(self, node: Node) -> None:
        self.path: list[Point] = []
        self._map: OccupancyGrid | None = None
        self._odometry: Pose | None = None
        self._map_from_odom: Pose | None = None
        self._sent = (0.0, 0.0)
        self._zeros_left = 0
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_subscription(OccupancyGrid, "/map", lambda grid: setattr(self, "_map", grid), latched)
        node.create_subscription(Odometry, "/odom", self._hear_odometry, 1)
        node.create_subscription(TFMessage, "/tf", self._hear_transforms, 10)
        self._velocity = node.create_publisher(Twist, "/cmd_vel", 1)

    @property
    def is_ready(self) -> bool:
        return bool(self._map and self._odometry and self._map_from_odom and self._velocity.get_subscription_count())

    @property
    def pose(self) -> Pose:
        (at_x, at_y, turn), (x, y, yaw) = self._map_from_odom, self._odometry
        return (
            at_x + x * math.cos(turn) - y * math.sin(turn),
            at_y + x * math.sin(turn) + y * math.cos(turn),
            turn + yaw,
        )

    def plan(self, goal: Point) -> bool:
        """Floods the map from the goal. Says whether that reached the robot."""
        info = self._map.info
        corner, size = np.array([info.origin.position.x, info.origin.position.y]), info.resolution
        walls = np.array(self._map.data).reshape(info.height, info.width).T > 50
        reach = range(-INFLATION_CELLS, INFLATION_CELLS + 1)
        shifts = [(x, y) for x in reach for y in reach if math.hypot(x, y) <= INFLATION_CELLS]
        free = set(map(tuple, np.argwhere(~np.any([np.roll(walls, by, (0, 1)) for by in shifts], axis=0)).tolist()))
        start, end = (
            tuple(((np.array(point) - corner) // size).astype(int).tolist()) for point in (self.pose[:2], goal)
        )
        steps = {end: 0} if end in free else {}
        flood = deque(steps)
        while flood and start not in steps:
            x, y = cell = flood.popleft()
            for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if near not in steps and (near in free or math.dist(near, start) < 3):
                    steps[near] = steps[cell] + 1
                    flood.append(near)
        if start not in steps:
            return False
        cells = [start]
        while cells[-1] != end:
            x, y = cells[-1]
            nearer = [it for it in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if steps.get(it) == steps[x, y] - 1]
            # Of equal ways, the one nearest to the straight line.
            cells.append(min(nearer, key=lambda it: math.dist(it, start) + math.dist(it, end)))
        self.path = [tuple(corner + (np.array(cell) + 0.5) * size) for cell in cells[:-1]] + [goal]
        return True

    def follow(self, heading: float) -> bool:
        """Makes one period's command. Says whether the goal is reached, which it judges loosely."""
        x, y, yaw = self.pose
        if math.dist((x, y), self.path[-1]) < TOLERANCE_M:
            error = math.remainder(heading - yaw, math.tau)
            self._smooth(0.0, math.copysign(TURN_RAD_S, error) if abs(error) > TOLERANCE_RAD else 0.0)
            return abs(error) <= TOLERANCE_RAD
        while len(self.path) > 1 and math.dist((x, y), self.path[0]) < LOOKAHEAD_M:
            self.path.pop(0)
        error = math.remainder(math.atan2(self.path[0][1] - y, self.path[0][0] - x) - yaw, math.tau)
        self._smooth(SPEED_M_S if abs(error) < 0.5 else 0.0, clamp(2.5 * error, TURN_RAD_S))
        return False

    def idle(self) -> None:
        """Ramps down, and then repeats zero for a second."""
        if self._zeros_left:
            left = self._zeros_left - (self._sent == (0.0, 0.0))
            self._smooth(0.0, 0.0)
            self._zeros_left = left

    def fall_silent(self) -> None:
        self._sent, self._zeros_left = (0.0, 0.0), 0

    def _smooth(self, forward: float, turn: float) -> None:
        self._sent = (
            forward + clamp(self._sent[0] - forward, max(abs(self._sent[0] - forward) - BRAKING_M_S2 * PERIOD_S, 0)),
            turn + clamp(self._sent[1] - turn, max(abs(self._sent[1] - turn) - BRAKING_RAD_S2 * PERIOD_S, 0)),
        )
        twist = Twist()
        twist.linear.x, twist.angular.z = self._sent
        self._velocity.publish(twist)
        self._zeros_left = TRAILING_ZEROS

    def _hear_odometry(self, message: Odometry) -> None:
        pose = message.pose.pose
        self._odometry = (pose.position.x, pose.position.y, yaw_of(pose.orientation))

    def _hear_transforms(self, message: TFMessage) -> None:
        for link in message.transforms:
            if link.header.frame_id == "map":
                shift = link.transform.translation
                self._map_from_odom = (shift.x, shift.y, yaw_of(link.transform.rotation))
