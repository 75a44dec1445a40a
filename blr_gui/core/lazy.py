"""A cached property as Python 3.12 has it.

In 3.11 all instances share one lock, so the window would wait for a worker that is busy with another.
"""

import functools
from contextlib import nullcontext
from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    def cached_property(function):
        descriptor = functools.cached_property(function)
        descriptor.lock = nullcontext()
        return descriptor
