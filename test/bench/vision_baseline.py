"""Run by vision.ts: the same weights through the transformers pipeline, with its defaults.

For each path on standard input, it detects in that picture and prints the milliseconds that this took.
"""

import sys
import time

from transformers import pipeline


def main() -> None:
    detect = pipeline("object-detection", model=sys.argv[1], device="cpu")
    for line in sys.stdin:
        start = time.perf_counter()
        detect(line.strip())
        print((time.perf_counter() - start) * 1000, flush=True)


if __name__ == "__main__":
    main()
