"""usage: python -m measure NAME DATA   Runs one measurement in a scratch folder."""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

name, data = sys.argv[1:]
with TemporaryDirectory() as scratch:
    import_module("measure." + name.replace("-", "_")).measure(Path(data), Path(scratch))
