"""For `python -m blr_gui.ui`."""

import sys

from blr_gui.ui.app import main

sys.exit(main())
