import sys

from wenheng.cli import main

sys.exit(main())
