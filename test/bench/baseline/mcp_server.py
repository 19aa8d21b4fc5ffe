"""The MCP side of the vendor's design, on FastMCP: each tool has the picture saved, reads it, and encodes it again.

It is as lean as that design allows. It keeps its connection to the model, sends it a JPEG, and never polls or sleeps.
"""

import base64
import json
import sys
import threading
from pathlib import Path
from typing import Any

import cv2
import httpx2
import rclpy
from cv2.typing import MatLike
from fastmcp import FastMCP
from fastmcp.utilities.types import Image
from rclpy.node import Node
from robot_control_interfaces.srv import GetTargetPose
from std_srvs.srv import Trigger

PORT, MODEL_URL, FOLDER = int(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
CELL_PX = 20
JPEG_QUALITY = 88

rclpy.init(args=[])
node = Node("baseline_mcp")
save_image = node.create_client(Trigger, "/baseline/save_image")
get_target_pose = node.create_client(GetTargetPose, "/baseline/get_target_pose")
model = httpx2.Client(base_url=MODEL_URL, trust_env=False)
mcp = FastMCP("baseline")


def take_picture() -> tuple[str, MatLike]:
    saved = save_image.call(Trigger.Request(), timeout_sec=5)
    if not (saved and saved.success):
        raise RuntimeError("There is no image yet.")
    return saved.message, cv2.imread(saved.message)


def to_jpeg(picture: MatLike) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def ask(picture: MatLike, prompt: str) -> Any:
    url = f"data:image/jpeg;base64,{base64.b64encode(to_jpeg(picture)).decode()}"
    content = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": prompt}]
    reply = model.post("/chat/completions", json={"model": "m", "messages": [{"role": "user", "content": content}]})
    return json.loads(reply.json()["choices"][0]["message"]["content"])


def keep(name: str, picture: MatLike) -> str:
    cv2.imwrite(str(FOLDER / name), picture)
    return str(FOLDER / name)


@mcp.tool(name="SeeWhat")
def see_what() -> list[Any]:
    path, picture = take_picture()
    return [json.dumps({"execution_result": "success", "image": path}), Image(data=to_jpeg(picture), format="jpeg")]


@mcp.tool(name="GetBbox")
def get_bbox(query: str) -> dict[str, Any]:
    _, picture = take_picture()
    height, width = picture.shape[:2]
    thousandths = ask(picture, f"Give the box of: {query}")[0]["bbox_2d"]
    x1, y1, x2, y2 = (value * size // 1000 for value, size in zip(thousandths, (width, height) * 2, strict=True))
    cv2.rectangle(picture, (x1, y1), (x2, y2), (0, 255, 0), 2)
    bbox = {"x1": x1, "y1": y1, "x2": x2, "y2": y2}
    return {"execution_result": "success", "bbox": bbox, "verify_image": keep("verify_image.png", picture)}


@mcp.tool(name="GetPlacePoint")
def get_place_point(query: str) -> dict[str, Any]:
    _, picture = take_picture()
    height, width = picture.shape[:2]
    grid = picture.copy()
    grid[::CELL_PX] = grid[:, ::CELL_PX] = 255
    for number, at in enumerate(range(0, width, CELL_PX)):
        for corner in ((at, 10), (0, at + 10)):
            cv2.putText(grid, str(number), corner, cv2.FONT_HERSHEY_PLAIN, 0.7, (0, 0, 255))
    spot = ask(grid, f"Name the grid cell for: {query}")
    x, y = (
        int(share * size) // CELL_PX * CELL_PX + CELL_PX // 2
        for share, size in ((spot["x"], width), (spot["y"], height))
    )
    found = get_target_pose.call(GetTargetPose.Request(x=x, y=y, radius=10), timeout_sec=5)
    cv2.circle(picture, (x, y), 10, (0, 0, 255), 2)
    return {
        "execution_result": "success" if found.success else "failed",
        "target_point": {axis: round(getattr(found.pose.position, axis), 2) for axis in "xyz"},
        "place_verify_image": keep("place_verify_image.png", picture),
    }


if __name__ == "__main__":
    threading.Thread(target=rclpy.spin, args=(node,), daemon=True).start()
    mcp.run(transport="http", host="127.0.0.1", port=PORT, show_banner=False, log_level="warning")
