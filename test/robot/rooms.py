"""Two rooms within the test robot's hall. It starts in the long one, with the door behind it and to its left."""

import math
from collections.abc import Iterable

Point = tuple[float, float]
Wall = tuple[Point, Point]

INNER_WALLS: list[Wall] = [
    ((-3.0, -1.5), (8.0, -1.5)),
    ((-3.0, 1.5), (8.0, 1.5)),
    ((-3.0, -1.5), (-3.0, 1.5)),
    ((8.0, -1.5), (8.0, 1.5)),
    # The door is the gap between these two.
    ((-0.7, -1.5), (-0.7, 0.1)),
    ((-0.7, 0.9), (-0.7, 1.5)),
]
# The corners of a patch of open floor.
KEEP_OUT: Wall = ((0.6, -0.3), (0.9, 0.3))


def range_to_walls(walls: Iterable[Wall], origin: Point, along_x: float, along_y: float) -> float:
    nearest = math.inf
    for (from_x, from_y), (to_x, to_y) in walls:
        wall_x, wall_y, off_x, off_y = to_x - from_x, to_y - from_y, from_x - origin[0], from_y - origin[1]
        cross = along_x * wall_y - along_y * wall_x
        if cross and 0 <= (off_x * along_y - off_y * along_x) / cross <= 1:
            distance = (off_x * wall_y - off_y * wall_x) / cross
            nearest = min(nearest, distance) if distance > 0 else nearest
    return nearest
