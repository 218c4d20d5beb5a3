"""A host whose clock runs ahead by the seconds written in a file."""

import sys
import time
from pathlib import Path

from conn.host.main import main

if __name__ == "__main__":
    ahead = Path(sys.argv[2])
    main(lambda: time.monotonic() + float(ahead.read_text()))
