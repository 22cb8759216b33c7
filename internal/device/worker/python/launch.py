"""Runs one entry point of the worker: python launch.py MODULE [ARGUMENT...]."""

import importlib
import sys

if __name__ == "__main__":
    importlib.import_module("opdev_worker." + sys.argv[1]).main(sys.argv[2:])
