"""The ROS side of the vendor's design: a service that saves the latest image as a PNG, and one that places a pixel.

It is as lean as that design allows. Both share one process, and an image is converted only when it is asked for.
"""

import sys

import cv2
import numpy as np
import rclpy
from geometry_msgs.msg import Transform
from numpy.typing import NDArray
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from robot_control_interfaces.srv import GetTargetPose
from sensor_msgs.msg import CameraInfo, Image
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage


def moved(transform: Transform, point: NDArray[np.float64]) -> NDArray[np.float64]:
    turn, shift = transform.rotation, transform.translation
    axis = np.array([turn.x, turn.y, turn.z])
    return point + 2 * np.cross(axis, np.cross(axis, point) + turn.w * point) + (shift.x, shift.y, shift.z)


class Services(Node):
    def __init__(self, picture_path: str) -> None:
        super().__init__("baseline_services")
        self._picture_path = picture_path
        self._latest: dict[str, Image | CameraInfo] = {}
        self._parents: dict[str, tuple[str, Transform]] = {}
        for kind, name in ((Image, "color/image_raw"), (Image, "depth/image_raw"), (CameraInfo, "color/camera_info")):
            self.create_subscription(kind, f"/camera/{name}", lambda got, key=name: self._latest.update({key: got}), 1)
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_subscription(TFMessage, "/tf_static", self._keep_links, latched)
        self.create_service(Trigger, "/baseline/save_image", self._save_image)
        self.create_service(GetTargetPose, "/baseline/get_target_pose", self._get_target_pose)

    def _keep_links(self, message: TFMessage) -> None:
        for link in message.transforms:
            self._parents[link.child_frame_id] = (link.header.frame_id, link.transform)

    def _save_image(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if len(self._latest) == 3:
            image = self._latest["color/image_raw"]
            rgb = np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3)
            response.success = cv2.imwrite(self._picture_path, cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
            response.message = self._picture_path
        return response

    def _get_target_pose(
        self, pixel: GetTargetPose.Request, response: GetTargetPose.Response
    ) -> GetTargetPose.Response:
        image, info = self._latest["depth/image_raw"], self._latest["color/camera_info"]
        depth = np.frombuffer(image.data, np.uint16).reshape(image.height, image.width)
        column, row = (value * image.width // info.width for value in (pixel.x, pixel.y))
        patch = depth[row - pixel.radius : row + pixel.radius, column - pixel.radius : column + pixel.radius]
        ray = np.array([(pixel.x - info.k[2]) / info.k[0], (pixel.y - info.k[5]) / info.k[4], 1.0])
        point, frame = ray * np.median(patch[patch > 0]) / 1000, image.header.frame_id
        while frame in self._parents and frame != "base_link":
            frame, transform = self._parents[frame]
            point = moved(transform, point)
        response.success = frame == "base_link"
        response.pose.position.x, response.pose.position.y, response.pose.position.z = map(float, point)
        return response


if __name__ == "__main__":
    rclpy.init(args=[])
    rclpy.spin(Services(sys.argv[1]))
