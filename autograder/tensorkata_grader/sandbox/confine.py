"""Give up, for good, whatever a student's code has no need of."""

import math
import os
import signal
import struct
import sys

from tensorkata_grader.sandbox import landlock, seccomp
from tensorkata_grader.sandbox.job import Limits

PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, CAPABILITY_VERSION = 1, 38, 0x20080522
MAX_OPEN_FILES = 256
# The CPU limit is for a process whose supervisor was killed. An answer that meets it is tried again in a new one.
ANSWERS_PER_PROCESS = 4


def limit_resources(limits: Limits) -> None:
    """The supervisor watches time and memory on every platform. These back it up, where they exist."""
    if sys.platform == "win32":
        return
    import resource

    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: math.ceil(limits.answer_seconds * ANSWERS_PER_PROCESS),
        resource.RLIMIT_FSIZE: limits.file_mb << 20,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
    }
    if sys.platform == "linux":
        wanted[resource.RLIMIT_DATA] = limits.memory_mb << 20
    for kind, amount in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        allowed = amount if ceiling == resource.RLIM_INFINITY else min(amount, ceiling)
        resource.setrlimit(kind, (allowed, allowed))


def isolate(reading: list[landlock.Rule], scratch: str) -> None:
    """Linux only. What the kernel lacks is left out, and `missing_isolation` says so."""
    os.setsid()
    landlock.call_libc("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    landlock.call_libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if landlock.version():
        landlock.restrict(reading, scratch)
    landlock.call_libc("capset", struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24))  # graders do run as root
    if seccomp.is_available():
        seccomp.restrict()
