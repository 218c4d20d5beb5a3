import sys

from conn.cli.main import main

sys.exit(main())
