"""The `blr` command. Each of its commands is a module, imported only when it is run."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import numpy as np

from blr_gui.cli.parser import parser
from blr_gui.cli.terminal import tell
from blr_gui.core.errors import InputError

CLOSED_PIPE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE


def main(argv: Sequence[str] | None = None) -> int:
    """The exit code: 0, 2 for bad input, or 1 for a fault of the program's own."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(argv)
    except InputError as error:
        return _fail(str(error), 2)
    except OSError as error:
        _discard_output()
        if error.errno not in (errno.EPIPE, CLOSED_PIPE):  # whose reader has all that it wants
            return _fail(f"Can't write the output: {error.strerror or error}.", 2)
    except MemoryError:
        return _fail("There is not enough memory for this.", 2)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        return _fail(f"An unexpected {type(error).__name__} stopped the program: {error}", 1)
    return 0


def _run(argv: Sequence[str] | None) -> None:
    with suppress(SystemExit), np.errstate(all="ignore"):  # --help and --version end by raising SystemExit
        args = parser().parse_args(argv)
        import_module(f"{__name__}.{args.command}").run(args)
    print(end="", flush=True)


def _fail(message: str, code: int) -> int:
    tell(f"blr: {message}")
    return code


def _discard_output() -> None:
    """Or Python would try the failed write again as it exits, and complain."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
