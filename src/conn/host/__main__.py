import gc

# Importing makes much that lasts and little garbage. The host collects again once it serves.
gc.disable()

from conn.host.main import main  # noqa: E402

main()
