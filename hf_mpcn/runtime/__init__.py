"""Faster ways to answer than a checkpoint carries by itself: ONNX Runtime, and a small reader as assistant."""

import os

# Before ONNX Runtime is imported. Its official builds otherwise report their use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
