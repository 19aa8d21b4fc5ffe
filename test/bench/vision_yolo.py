"""Run by vision-yolo.ts, in its folder: trains once, exports both layouts, and writes what ultralytics finds."""

import json
import os
import shutil
from pathlib import Path

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false")

from ultralytics import YOLO  # noqa: E402  It reads those variables as it is imported.

INPUT_PX = 224
EXPORTS = {"anchors.onnx": False, "finished.onnx": True}


def trained() -> Path:
    weights = Path("runs/yolo/weights/last.pt")
    if not weights.exists():
        YOLO("yolo11n.yaml").train(
            data="data.yaml",
            project=Path("runs").resolve(),
            name="yolo",
            exist_ok=True,
            imgsz=INPUT_PX,
            epochs=20,
            batch=8,
            nbs=8,
            mosaic=0.0,
            pretrained=False,
            amp=False,
            val=False,
            plots=False,
            workers=0,
        )
    return weights


def boxes_in(model: YOLO, image: Path) -> list[dict[str, object]]:
    result = model.predict(image, imgsz=INPUT_PX, verbose=False)[0]
    return [{"name": result.names[int(row[5])], "box": row[:4]} for row in result.boxes.data.tolist()]


def main() -> None:
    found = {}
    for name, with_nms in EXPORTS.items():
        shutil.move(YOLO(trained()).export(format="onnx", imgsz=INPUT_PX, nms=with_nms or None), name)
        model = YOLO(name, task="detect")
        found[name] = {str(image): boxes_in(model, image) for image in sorted(Path("images/val").glob("*.jpg"))}
    Path("boxes.json").write_text(json.dumps(found))


if __name__ == "__main__":
    main()
