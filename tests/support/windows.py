"""Windows' rules for replacing and deleting files, on another system. They lie in `os`, so all code meets them."""

import errno
import os
import stat
from contextlib import contextmanager
from unittest import mock

ACCESS_DENIED, SHARING_VIOLATION, ALREADY_EXISTS = 5, 32, 183


def _refuse(code, *paths):
    number = errno.EEXIST if code == ALREADY_EXISTS else errno.EACCES
    error = OSError(number, f"[WinError {code}]", os.fspath(paths[0]), None, *map(os.fspath, paths[1:]))
    error.winerror = code
    raise error


@contextmanager
def windows_rules():
    """Yields the set of files that another program has open, as Excel does: without sharing their deletion."""
    held, real = set(), {name: getattr(os, name) for name in ("replace", "unlink", "rmdir")}

    def status(path, dir_fd=None):
        try:
            return os.lstat(path, dir_fd=dir_fd)
        except OSError:
            return None

    def is_read_only(found):
        return found and not found.st_mode & stat.S_IWRITE

    def is_open(found):
        return found and any(os.path.samestat(found, os.lstat(path)) for path in held)

    def replace(source, target):
        if is_open(status(source)):
            _refuse(SHARING_VIOLATION, source, target)
        old, holds_open_file = status(target), any(path.is_relative_to(source) for path in held)
        if holds_open_file or is_read_only(old) or is_open(old) or (old and stat.S_ISDIR(old.st_mode)):
            _refuse(ACCESS_DENIED, source, target)
        real["replace"](source, target)

    def rename(source, target):
        if status(target):
            _refuse(ALREADY_EXISTS, source, target)
        replace(source, target)

    def unlink(path, *, dir_fd=None):
        if is_read_only(found := status(path, dir_fd)) or (found and stat.S_ISDIR(found.st_mode)):
            _refuse(ACCESS_DENIED, path)
        if is_open(found):
            _refuse(SHARING_VIOLATION, path)
        real["unlink"](path, dir_fd=dir_fd)

    def rmdir(path, *, dir_fd=None):
        if is_read_only(status(path, dir_fd)):
            _refuse(ACCESS_DENIED, path)
        real["rmdir"](path, dir_fd=dir_fd)

    with mock.patch.multiple(os, replace=replace, rename=rename, unlink=unlink, remove=unlink, rmdir=rmdir):
        yield held
