import errno
import os
import stat

import pytest

from blr_gui.core.errors import InputError
from blr_gui.core.progress import Cancelled
from blr_gui.io.atomic import replacing

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes(b"old")
    return path


def write(path, failure=None):
    with replacing(path) as file:
        file.write(b"new")
        if failure:
            raise failure


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_old_file_stays_until_the_new_one_is_whole(old):
    with replacing(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert contents(old.parent) == {"old.txt": b"new"}


@pytest.mark.parametrize("failure", [Cancelled, KeyboardInterrupt, ZeroDivisionError])
def test_a_failure_leaves_the_old_file_and_no_litter(old, failure):
    with pytest.raises(failure):
        write(old, failure)
    assert contents(old.parent) == {"old.txt": b"old"}


def test_a_disk_found_full_at_the_last_moment_is_named(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"old\.txt: No space left"):
        write(old)
    assert contents(old.parent) == {"old.txt": b"old"}


def test_targets_that_cannot_be_written_are_named(old):
    with pytest.raises(InputError, match="does not exist"):
        write(old.parent / "missing" / "new.txt")
    with pytest.raises(InputError, match="a folder"):
        write(old.parent)
    old.chmod(stat.S_IREAD)
    with pytest.raises(InputError, match="read-only"):
        write(old)
    assert contents(old.parent) == {"old.txt": b"old"}


@posix
def test_permissions_and_links_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link.txt")
    link.symlink_to(old)
    write(link)
    assert (link.is_symlink(), old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (True, b"new", 0o640)


@posix
def test_a_new_file_has_the_usual_permissions_even_with_the_longest_name(old):
    write(new := old.with_name("n" * 255))
    assert new.stat().st_mode == old.stat().st_mode
