"""The bundle's entry point. The name that it is started by says which program it is."""

import sys
from pathlib import Path

if Path(sys.argv[0]).stem.lower() == "blr":
    from blr_gui.cli import main
else:
    from blr_gui.ui.app import main

sys.exit(main())
