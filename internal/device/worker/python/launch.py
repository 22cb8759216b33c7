"""Runs one entry point of the worker: python launch.py MODULE [ARGUMENT...]."""

import importlib
import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(__file__))  # an isolated Python does not
    importlib.import_module("opdev_worker." + sys.argv[1]).main(sys.argv[2:])
