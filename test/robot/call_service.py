"""Calls /save_image, or with X Y RADIUS calls /get_target_pose, and prints the response as JSON."""

import json
import sys

import rclpy
from rclpy.client import Client
from rclpy.node import Node
from robot_control_interfaces.srv import GetTargetPose
from std_srvs.srv import Trigger

PATIENCE_S = 15.0
JOINS = 2


def join_and_find(service_type: type, name: str) -> tuple[Node, Client]:
    """Discovery can stall on a busy computer. A service that a second participant misses too is really not there."""
    for _ in range(JOINS):
        rclpy.init(args=[])
        node = rclpy.create_node("service_caller")
        client = node.create_client(service_type, name)
        if client.wait_for_service(PATIENCE_S):
            return node, client
        print(f"Found {node.count_services(name)} servers, and the nodes {node.get_node_names()}.", file=sys.stderr)
        node.destroy_node()
        rclpy.shutdown()
    sys.exit(f"Nothing serves {name}.")


def main() -> None:
    if len(sys.argv) > 1:
        x, y, radius = map(int, sys.argv[1:])
        node, client = join_and_find(GetTargetPose, "/get_target_pose")
        request = GetTargetPose.Request(x=x, y=y, radius=radius)
    else:
        node, client = join_and_find(Trigger, "/save_image")
        request = Trigger.Request()
    future = client.call_async(request)
    rclpy.spin_until_future_complete(node, future, timeout_sec=PATIENCE_S)
    response = future.result()
    answer = {"success": response.success, "message": response.message}
    if hasattr(response, "pose"):
        answer["position"] = [response.pose.position.x, response.pose.position.y, response.pose.position.z]
    print(json.dumps(answer))
    rclpy.shutdown()


if __name__ == "__main__":
    main()
