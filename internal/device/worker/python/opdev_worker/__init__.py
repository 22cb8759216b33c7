"""Runs an operator's test-case document. It needs only PyTorch, and judges nothing: opdev compares the outputs."""
