"""`python -m conn.undo CONFIG ROOT LISTENER`: a project's keeper."""

import os
import socket
import sys

from conn.undo.keeper import Keeper

if __name__ == "__main__":
    config, root, listener = sys.argv[1:]
    os.umask(0o077)
    Keeper(config, root).serve(socket.socket(fileno=int(listener)))
