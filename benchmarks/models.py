"""How fast the judge's two models read on a CPU, how near that is to the machine's limit, and what a GPU gains.

The limit is the rate of bare 8-bit matrix products of the model's own sizes, on the same cores.
"""

import argparse
import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx.parser
import onnxruntime

from claimsift.models import heads
from claimsift.models.devices import cpu_cores
from claimsift.models.marked_text import MarkedPair
from claimsift.models.outputs import VERDICT
from claimsift.models.span_model import SpanModel
from claimsift.settings import load_settings

LABELS = "Weight,Width,Height,Depth,Power,Voltage,Noise,Capacity,Cord length,Run time,Warranty,Price".split(",")
UNITS = "g,mm,mm,mm,W,V,dB,ml,cm,minutes,months,euros".split(",")


def seeded_reading(chance: random.Random) -> MarkedPair:
    rows = [(label, chance.randint(10, 999), unit) for label, unit in zip(LABELS, UNITS, strict=True)]
    sheet = "\n".join(f"{label}: {value} {unit};" for label, value, unit in rows)
    label, value, unit = chance.choice(rows)
    sentence = f"Its {label.lower()} is {chance.choice([value, value + 7])} {unit}."
    return MarkedPair(f"# Orla T2\n{sheet}", sentence, (), ((0, len(sentence)),))


def timed(model: SpanModel, readings: list[MarkedPair]) -> tuple[float, np.ndarray]:
    """Tokens a second, and each reading's verdict."""
    model.read(readings[:16])
    started = time.perf_counter()
    outputs = model.read(readings)
    rate = sum(output.tokens for output in outputs) / (time.perf_counter() - started)
    return rate, np.array([output.second[0, VERDICT].argmax() for output in outputs])


def limit(head: str) -> float:
    """Tokens a second, if a model did nothing but its large products."""
    fitted = heads.Head.load(heads.FOLDER / f"{head}.npz")
    width = fitted.arrays["output.weight"].shape[1]
    weights = fitted.about.layers * 12 * width**2
    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["" : 20]> g (uint8[m, k] x) => (int32[m, n] y) { y = MatMulInteger(x, w) }'
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones((width, 4 * width), np.int8), "w"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, feed = onnxruntime.InferenceSession(model.SerializeToString(), options), np.ones((256, width), np.uint8)
    started = time.perf_counter()
    with ThreadPoolExecutor(cpu_cores()) as pool:
        products = sum(1 for _ in pool.map(lambda _: session.run(None, {"x": feed})[0].shape, range(200)))
    return products * feed.size * 4 * width / weights / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="a PyTorch device to set against the CPU, such as cuda")
    parser.add_argument("--readings", type=int, default=200)
    options = parser.parse_args()
    chance, cache = random.Random(0), load_settings().cache_dir
    readings = [seeded_reading(chance) for _ in range(options.readings)]
    for head in ("first", "second"):
        rate, verdicts = timed(SpanModel(head, "cpu", cache), readings)
        print(f"{head}: {rate:,.0f} tokens a second on {cpu_cores()} cores, {rate / limit(head):.0%} of their limit")
        if options.device:
            faster, same = timed(SpanModel(head, options.device, cache), readings)
            print(f"  {options.device}: {faster / rate:.1f} times as fast, {(same == verdicts).mean():.1%} agree")


if __name__ == "__main__":
    main()
