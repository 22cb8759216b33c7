"""Importing this package registers its operators under torch.ops.opdev_examples."""

from pathlib import Path

import torch
import torch_npu  # noqa: F401

torch.ops.load_library(str(Path(__file__).with_name("libopdev_examples.so")))
