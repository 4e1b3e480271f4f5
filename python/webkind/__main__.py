"""The webkind command, which is a program of its own inside the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores SIGPIPE, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin/webkind", ["webkind", *sys.argv[1:]])


if __name__ == "__main__":
    main()
