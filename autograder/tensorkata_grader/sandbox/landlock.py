"""Limit which files this process can reach, with Linux's Landlock. It needs no privilege and cannot be undone."""

import ctypes
import os
import stat
import struct
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, MAKE_CHAR, MAKE_BLOCK, TRUNCATE = (1 << n for n in (0, 1, 2, 3, 6, 11, 14))
ON_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
# Beside Python's own folders, what it and NumPy read of the system.
SYSTEM = (
    *("/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts", "/usr/share/zoneinfo", "/lib", "/lib64"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo"),
    *("/sys/devices/system/cpu", "/nix/store"),
)

Rule = tuple[str, int]


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call_libc(function: str, *arguments: int | bytes | None) -> int:
    widened = [ctypes.c_long(item) if isinstance(item, int) else item for item in arguments]
    result: int = getattr(_libc(), function)(*widened)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


@cache
def version() -> int:
    """The kernel's Landlock ABI, or 0 where it has none."""
    try:
        return call_libc("syscall", CREATE_RULESET, None, 0, 1) if sys.platform == "linux" else 0
    except OSError:
        return 0


def reading_rules(private: Iterable[str]) -> list[Rule]:
    """Python, its packages and the system's libraries, but for the `private` folders among them."""
    hidden = {Path(folder).resolve() for folder in private}
    libraries = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    # Some installers link each file of a package to a store elsewhere.
    files = (str(getattr(module, "__file__", "")) for name, module in list(sys.modules.items()) if "." not in name)
    packages = [Path(file).resolve().parent for file in files if file.endswith("__init__.py")]
    roots = {root.resolve() for root in (*map(Path, (*sys.path, *SYSTEM)), *libraries)}
    roots |= {package for package in packages if roots.isdisjoint(package.parents)}
    return [rule for root in sorted(roots) if root.exists() for rule in _all_but(root, hidden)]


def _all_but(path: Path, hidden: set[Path]) -> Iterator[Rule]:
    """Landlock can only allow, so a folder with something hidden in it is allowed child by child."""
    if path in hidden:
        return
    if not any(path in folder.parents for folder in hidden):
        yield str(path), READ_FILE | READ_DIR
        return
    yield str(path), READ_DIR
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _all_but(child, hidden)


def restrict(reading: list[Rule], scratch: str) -> None:
    abi = version()
    files = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    tcp, signals_and_sockets = 3 if abi >= 4 else 0, 3 if abi >= 6 else 0
    ruleset = call_libc("syscall", CREATE_RULESET, struct.pack("QQQ", files, tcp, signals_and_sockets), 24, 0)
    writing = [(scratch, files & ~(EXECUTE | MAKE_CHAR | MAKE_BLOCK)), (os.devnull, files & ON_FILES & ~EXECUTE)]
    for path, access in [*reading, *writing]:
        try:
            handle = os.open(path, os.O_PATH)
        except (FileNotFoundError, PermissionError):
            continue
        allowed = access if stat.S_ISDIR(os.fstat(handle).st_mode) else access & ON_FILES
        call_libc("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, handle), 0)
        os.close(handle)
    call_libc("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
