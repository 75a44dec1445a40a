"""The system's dialogs for naming a file."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from blr_gui.ui.controls.messages import Button
from blr_gui.ui.state import preferences

TABLES = (
    "All files (*);;Text tables (*.csv *.tsv *.txt);;Workbooks (*.xlsx *.xls *.ods);;Archives (*.gz *.zip)"
)


OPENABLE = f"{TABLES};;Projects (*.blr)"


def choose_target(parent: QWidget, title: str, stem: str, suffix: str, kind: str) -> Path | None:
    """A file to write, which always has the suffix. Replacing one is confirmed, also once it is added."""
    suggestion = Path(preferences.last_folder()) / f"{stem}{suffix}"
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggestion), f"{kind} (*{suffix})")
    if not name or name.lower().endswith(suffix):
        return Path(name) if name else None
    path = Path(name + suffix)
    replacing = path.exists() and QMessageBox.question(parent, title, f"Replace {path.name}?") != Button.Yes
    return None if replacing else path
