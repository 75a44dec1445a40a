"""What the program remembers between runs, and where it keeps its own files."""

from pathlib import Path

from PySide6.QtCore import QLocale, QSettings, QStandardPaths

MOST_RECENT = 8


def settings() -> QSettings:
    return QSettings(str(own_folder() / "settings.ini"), QSettings.Format.IniFormat)


def own_folder() -> Path:
    """For the settings, the log and the autosaves."""
    return (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
        / "blr-explorer"
    )


def last_folder() -> str:
    return str(settings().value("folder", ""))


def remember_folder(path: Path) -> None:
    settings().setValue("folder", str(path.resolve().parent))


def recent_files() -> list[Path]:
    return [Path(name) for name in settings().value("recent", [], list)]  # type: ignore[attr-defined]


def remember_file(path: Path) -> None:
    names = dict.fromkeys(map(str, [path.resolve(), *recent_files()]))
    settings().setValue("recent", list(names)[:MOST_RECENT])
    remember_folder(path)


def decimal_mark() -> str:
    """The system's, which spreadsheets use on the clipboard."""
    return "," if QLocale.system().decimalPoint() == "," else "."
