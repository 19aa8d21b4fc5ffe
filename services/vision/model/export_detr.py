"""Writes detr-resnet-50.onnx: DETR's graph, with no weights in it.

Each weight is an offset into the publisher's own model.safetensors, which ONNX Runtime then reads as it is.
The offsets fit one file only, so src/detector/download.ts checks that file's SHA-256.

    pip install onnx onnxruntime torch timm 'transformers==4.57.*'
    python export_detr.py FOLDER    # holds model.safetensors and config.json of facebook/detr-resnet-50
"""

import json
import struct
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from transformers import DetrConfig, DetrForObjectDetection

WEIGHTS = "model.safetensors"
BACKBONE = "model.backbone.conv_encoder.model"
WIDTH, HEADS, LAYERS = 256, 8, 6
MEAN, STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


class Graph:
    """Collects nodes, and the weights that they name."""

    def __init__(self, weights: Path) -> None:
        with weights.open("rb") as file:
            (header_bytes,) = struct.unpack("<Q", file.read(8))
            self.header: dict[str, Any] = json.loads(file.read(header_bytes))
        self.data_start: int = 8 + header_bytes
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        name = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: Any, dtype: Any = np.float32) -> str:
        name = f"c{len(self.tensors)}"
        self.tensors[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def weight(self, name: str) -> str:
        start, end = self.header[name]["data_offsets"]
        tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=self.header[name]["shape"])
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in {"location": WEIGHTS, "offset": self.data_start + start, "length": end - start}.items():
            tensor.external_data.add(key=key, value=str(value))
        self.tensors[name] = tensor
        return name

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape, np.int64))

    def conv_norm(self, x: str, conv: str, norm: str, stride: int = 1) -> str:
        """A real BatchNormalization node, so that the runtime folds it into the convolution as it loads."""
        pad = self.header[f"{conv}.weight"]["shape"][-1] // 2
        x = self.op("Conv", x, self.weight(f"{conv}.weight"), strides=[stride] * 2, pads=[pad] * 4)
        statistics = [self.weight(f"{norm}.{part}") for part in ("weight", "bias", "running_mean", "running_var")]
        return self.op("BatchNormalization", x, *statistics)

    def linear(self, x: str, name: str) -> str:
        return self.op("Gemm", x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"), transB=1)

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def attend(self, x: str, query: str, key: str, value: str, name: str) -> str:
        def heads(source: str, projection: str, order: list[int]) -> str:
            split = self.reshape(self.linear(source, f"{name}.{projection}"), -1, HEADS, WIDTH // HEADS)
            return self.op("Transpose", split, perm=order)

        scaled = self.op("Mul", heads(query, "q_proj", [1, 0, 2]), self.constant((WIDTH // HEADS) ** -0.5))
        shares = self.op("Softmax", self.op("MatMul", scaled, heads(key, "k_proj", [1, 2, 0])))
        mixed = self.op("Transpose", self.op("MatMul", shares, heads(value, "v_proj", [1, 0, 2])), perm=[1, 0, 2])
        attended = self.linear(self.reshape(mixed, -1, WIDTH), f"{name}.out_proj")
        return self.norm(self.op("Add", x, attended), f"{name}_layer_norm")

    def feed_forward(self, x: str, name: str) -> str:
        fed = self.linear(self.op("Relu", self.linear(x, f"{name}.fc1")), f"{name}.fc2")
        return self.norm(self.op("Add", x, fed), f"{name}.final_layer_norm")


def resnet(g: Graph, rgb: str) -> str:
    x = g.op(
        "Mul", g.op("Sub", g.op("Cast", rgb, to=TensorProto.FLOAT), g.constant(MEAN * 255)), g.constant(1 / STD / 255)
    )
    x = g.op("Relu", g.conv_norm(g.op("Transpose", x, perm=[0, 3, 1, 2]), f"{BACKBONE}.conv1", f"{BACKBONE}.bn1", 2))
    x = g.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, blocks in enumerate([3, 4, 6, 3], start=1):
        for block in range(blocks):
            name = f"{BACKBONE}.layer{stage}.{block}"
            stride = 2 if block == 0 and stage > 1 else 1
            y = g.op("Relu", g.conv_norm(x, f"{name}.conv1", f"{name}.bn1"))
            y = g.op("Relu", g.conv_norm(y, f"{name}.conv2", f"{name}.bn2", stride))
            y = g.conv_norm(y, f"{name}.conv3", f"{name}.bn3")
            if block == 0:
                x = g.conv_norm(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
            x = g.op("Relu", g.op("Add", y, x))
    return g.op("Conv", x, g.weight("model.input_projection.weight"), g.weight("model.input_projection.bias"))


def positions(g: Graph, features: str) -> str:
    """DETR's sine embedding of each cell's row and column. A cosine is a sine a quarter turn on."""
    cells = g.op(
        "ConstantOfShape", g.op("Shape", features, start=2), value=numpy_helper.from_array(np.ones(1, np.float32))
    )
    channel = np.arange(WIDTH // 2)
    waves = []
    for axis in (0, 1):
        count = g.op("CumSum", cells, g.constant(axis, np.int64))
        share = g.reshape(g.op("Div", count, g.op("ReduceMax", count)), -1, 1)
        angle = g.op("Mul", share, g.constant(2 * np.pi / 10000 ** (2 * (channel // 2) / (WIDTH // 2))))
        waves.append(g.op("Sin", g.op("Add", angle, g.constant(channel % 2 * np.pi / 2))))
    return g.op("Concat", *waves, axis=1)


def build(weights: Path) -> onnx.ModelProto:
    g = Graph(weights)
    features = resnet(g, "rgb")
    where = positions(g, features)
    memory = g.op("Transpose", g.reshape(features, WIDTH, -1))
    for layer in range(LAYERS):
        name = f"model.encoder.layers.{layer}"
        placed = g.op("Add", memory, where)
        memory = g.feed_forward(g.attend(memory, placed, placed, memory, f"{name}.self_attn"), name)
    keys = g.op("Add", memory, where)
    slots = g.weight("model.query_position_embeddings.weight")
    x = g.op("ConstantOfShape", g.op("Shape", slots))
    for layer in range(LAYERS):
        name = f"model.decoder.layers.{layer}"
        placed = g.op("Add", x, slots)
        x = g.attend(x, placed, placed, x, f"{name}.self_attn")
        x = g.feed_forward(g.attend(x, g.op("Add", x, slots), keys, memory, f"{name}.encoder_attn"), name)
    x = g.norm(x, "model.decoder.layernorm")
    g.op("Softmax", g.linear(x, "class_labels_classifier"), output="scores")
    for layer in range(2):
        x = g.op("Relu", g.linear(x, f"bbox_predictor.layers.{layer}"))
    g.op("Sigmoid", g.linear(x, "bbox_predictor.layers.2"), output="boxes")
    inputs = [helper.make_tensor_value_info("rgb", TensorProto.UINT8, [1, "height", "width", 3])]
    outputs = [helper.make_tensor_value_info(n, TensorProto.FLOAT, [100, k]) for n, k in (("scores", 92), ("boxes", 4))]
    graph = helper.make_graph(g.nodes, "detr-resnet-50", inputs, outputs, list(g.tensors.values()))
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def difference_from_transformers(model: onnx.ModelProto, folder: Path) -> float:
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
    rgb = np.random.default_rng(0).integers(0, 256, (1, 30, 41, 3), np.uint8).repeat(8, 1).repeat(8, 2)
    scores, boxes = onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, {"rgb": rgb})
    config = DetrConfig.from_pretrained(folder, use_pretrained_backbone=False)
    with torch.no_grad():
        pixels = torch.tensor((rgb / 255 - MEAN) / STD, dtype=torch.float32).permute(0, 3, 1, 2)
        expected = DetrForObjectDetection.from_pretrained(folder, config=config)(pixels)
    differences = (scores - expected.logits[0].softmax(-1).numpy(), boxes - expected.pred_boxes[0].numpy())
    return max(float(np.abs(difference).max()) for difference in differences)


def main(folder: Path) -> None:
    model = build(folder / WEIGHTS)
    difference = difference_from_transformers(model, folder)
    print(f"Largest difference from transformers: {difference:.1e}")
    if difference > 1e-3:
        sys.exit("The graph disagrees with transformers, so it was not written.")
    Path(__file__).with_name("detr-resnet-50.onnx").write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
