"""Runs an operator's cases. It needs only PyTorch, and judges nothing: opdev compares the outputs."""
