"""Running neural models: ONNX Runtime on a CPU, PyTorch on a GPU."""
