"""Finds the yellow block and drives towards it, with nothing but stubs that protoc makes from proto/."""

import json
import os

import grpc
from robotcontrol.camera.v1 import camera_pb2, camera_pb2_grpc
from robotcontrol.common.v1 import common_pb2
from robotcontrol.motion.v1 import motion_pb2, motion_pb2_grpc
from robotcontrol.pose.v1 import pose_pb2, pose_pb2_grpc
from robotcontrol.vision.v1 import vision_pb2, vision_pb2_grpc

CALL = {"timeout": 30, "metadata": [("authorization", f"Bearer {os.environ['ROBOT_CONTROL_GRPC_TOKEN']}")]}


def channel(service: str) -> grpc.Channel:
    address = os.environ[f"ROBOT_CONTROL_GRPC_{service}_ADDRESS"]
    return grpc.insecure_channel(address, [("grpc.max_receive_message_length", 48 << 20)])


camera = camera_pb2_grpc.CameraServiceStub(channel("CAMERA"))
vision = vision_pb2_grpc.VisionServiceStub(channel("VISION"))
pose = pose_pb2_grpc.PoseServiceStub(channel("POSE"))
motion = motion_pb2_grpc.MotionServiceStub(channel("MOTION"))

frame = camera.Capture(camera_pb2.CaptureRequest(), **CALL).frame
box = vision.Locate(vision_pb2.LocateRequest(frame=frame, query="yellow block"), **CALL).match.box
position = pose.ResolveObjects(pose_pb2.ResolveObjectsRequest(frame=frame, boxes=[box]), **CALL).objects[0].position
command = common_pb2.MoveCommand(direction=common_pb2.DIRECTION_FORWARD, distance_m=0.1)
*reports, last = motion.Move(motion_pb2.MoveRequest(command=command), **CALL)

answer = {
    "position": [position.x, position.y, position.z],
    "progress_reports": len(reports),
    "driven_m": last.outcome.achieved.distance_m,
}
print(json.dumps(answer))
