"""Running neural models: ONNX Runtime on a CPU, PyTorch on a GPU."""

import os

# ONNX Runtime sends usage events to its maker, unless this is set before it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
# The hub's client has telemetry too, for which it calls the hub even when every file is cached.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
