"""For `python -m blr_gui.cli`."""

import sys

from blr_gui.cli import main

sys.exit(main())
