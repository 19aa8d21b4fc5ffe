"""Calls /save_image, or with X Y RADIUS calls /get_target_pose, and prints the response as JSON."""

import json
import sys

import rclpy
from robot_control_interfaces.srv import GetTargetPose
from std_srvs.srv import Trigger

PATIENCE_S = 30.0


def main() -> None:
    rclpy.init(args=[])
    node = rclpy.create_node("service_caller")
    if len(sys.argv) > 1:
        x, y, radius = map(int, sys.argv[1:])
        client = node.create_client(GetTargetPose, "/get_target_pose")
        request = GetTargetPose.Request(x=x, y=y, radius=radius)
    else:
        client, request = node.create_client(Trigger, "/save_image"), Trigger.Request()
    if not client.wait_for_service(PATIENCE_S):
        servers = node.count_services(client.srv_name)
        sys.exit(f"Nothing serves {client.srv_name}. Found {servers} servers, and the nodes {node.get_node_names()}.")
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
