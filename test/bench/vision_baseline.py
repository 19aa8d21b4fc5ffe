"""Run by vision.ts: OWL-ViT and SigLIP 2 through transformers, with its defaults.

For each line of a path, a tab and a phrase, it detects once, checks four crops, and prints the milliseconds taken.
"""

import sys
import time

import torch
from PIL import Image
from transformers import AutoModel, AutoProcessor, OwlViTForObjectDetection, OwlViTProcessor

CROPS = 4


def main() -> None:
    owl_folder = f"{sys.argv[1]}/google/owlvit-base-patch32"
    siglip_folder = f"{sys.argv[1]}/google/siglip2-base-patch16-224"
    owl, owl_inputs = OwlViTForObjectDetection.from_pretrained(owl_folder), OwlViTProcessor.from_pretrained(owl_folder)
    siglip, siglip_inputs = AutoModel.from_pretrained(siglip_folder), AutoProcessor.from_pretrained(siglip_folder)
    for line in sys.stdin:
        path, phrase = line.strip().split("\t")
        start = time.perf_counter()
        picture, text = Image.open(path).convert("RGB"), [f"a photo of a {phrase}."]
        with torch.inference_mode():
            found = owl(**owl_inputs(text=[text], images=picture, return_tensors="pt"))
            boxes = found.pred_boxes[0, found.logits[0, :, 0].topk(CROPS).indices] * torch.tensor(picture.size * 2)
            corners = [(x - w / 2, y - h / 2, x + w / 2 + 1, y + h / 2 + 1) for x, y, w, h in boxes.tolist()]
            crops = [picture.crop(box) for box in corners]
            siglip(**siglip_inputs(text=text, images=crops, padding="max_length", max_length=64, return_tensors="pt"))
        print((time.perf_counter() - start) * 1000, flush=True)


if __name__ == "__main__":
    main()
