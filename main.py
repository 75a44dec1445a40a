"""Open the BLR Explorer window."""

import sys

from blr_gui.ui.app import main

if __name__ == "__main__":
    sys.exit(main())
