"""Refuse the system calls that Landlock leaves open: sockets, new processes, signals, and files' attributes."""

import ctypes
import errno
import platform
import struct
import sys
from functools import cache

from tensorkata_grader.sandbox.landlock import call_libc

# For each machine: its AUDIT_ARCH, and its column in the tables below.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
# fmt: off
REFUSED = {
    # The network. A socket pair, which asyncio needs, is allowed if it is a stream and so cannot be redirected.
    "socket": (41, 198),
    # Processes that could outlive the run
    "fork": (57, None), "vfork": (58, None), "execve": (59, 221), "execveat": (322, 281),
    "setsid": (112, 157), "setpgid": (109, 154), "prctl": (157, 167), "unshare": (272, 97), "setns": (308, 268),
    # Other processes
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "ptrace": (101, 117), "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271), "setpriority": (141, 140), "ioprio_set": (251, 30),
    "sched_setaffinity": (203, 122), "sched_setscheduler": (144, 119), "sched_setparam": (142, 118),
    "sched_setattr": (314, 274),
    # Changes to a file that need no handle open for writing
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "chown": (92, None), "fchown": (93, 55),
    "lchown": (94, None), "fchownat": (260, 54), "utime": (132, None), "utimes": (235, None),
    "futimesat": (261, None), "utimensat": (280, 88), "setxattr": (188, 5), "lsetxattr": (189, 6),
    "fsetxattr": (190, 7), "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "truncate": (76, 45),
    # What is shared across the machine, or takes room that no limit counts
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195), "semget": (64, 190), "semop": (65, 193),
    "semtimedop": (220, 192), "semctl": (66, 191), "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188),
    "msgctl": (71, 187), "mq_open": (240, 180), "mq_unlink": (241, 181), "add_key": (248, 217),
    "request_key": (249, 218), "keyctl": (250, 219), "bpf": (321, 280), "perf_event_open": (298, 241),
    "userfaultfd": (323, 282), "memfd_create": (319, 279), "fallocate": (285, 47), "inotify_add_watch": (254, 27),
    "fanotify_init": (300, 262),
}
SPECIAL = {"clone": (56, 220), "ioctl": (16, 29), "fcntl": (72, 25), "prlimit64": (302, 261), "socketpair": (53, 199)}
# fmt: on
# Every later call (clone3, io_uring, pidfd and those to come) is reported missing, and libc falls back on older ones.
FIRST_RECENT_CALL = 424
CLONE_THREAD, F_SETOWN, F_SETOWN_EX, FIONBIO, SOCK_DGRAM = 0x10000, 8, 15, 0x5421, 2
PR_SET_SECCOMP, MODE_FILTER = 22, 2
LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06

# An operation, how many instructions to skip if its test holds, how many if not, and its operand.
Instruction = tuple[int, int, int, int]
ALLOW: Instruction = (RETURN, 0, 0, 0x7FFF0000)


@cache
def is_available() -> bool:
    if sys.platform != "linux" or platform.machine() not in MACHINES or sys.maxsize < 2**32:
        return False
    try:
        call_libc("prctl", PR_SET_SECCOMP, MODE_FILTER, None, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # the kernel got as far as looking for the filter
    return False


def _fail(number: int) -> Instruction:
    return RETURN, 0, 0, 0x00050000 | number


def _argument(position: int) -> Instruction:
    return LOAD, 0, 0, 16 + 8 * position


@cache
def compiled_filter() -> bytes:
    architecture, column = MACHINES[platform.machine()]
    refuse = _fail(errno.EPERM)
    special = {
        "clone": [_argument(0), (IF_ANY_BIT, 0, 1, CLONE_THREAD), ALLOW, refuse],
        "ioctl": [_argument(1), (IF_EQUAL, 0, 1, FIONBIO), ALLOW, _fail(errno.ENOTTY)],
        "fcntl": [_argument(1), (IF_EQUAL, 2, 0, F_SETOWN), (IF_EQUAL, 1, 0, F_SETOWN_EX), ALLOW, refuse],
        "prlimit64": [_argument(0), (IF_EQUAL, 0, 1, 0), ALLOW, refuse],
        "socketpair": [_argument(1), (IF_ANY_BIT, 1, 0, SOCK_DGRAM), ALLOW, refuse],
    }
    program = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, architecture), refuse, (LOAD, 0, 0, 0)]
    program += [(IF_AT_LEAST, 0, 1, FIRST_RECENT_CALL), _fail(errno.ENOSYS)]
    for name, numbers in (SPECIAL | REFUSED).items():
        if (number := numbers[column]) is not None:
            body = special.get(name, [refuse])
            program += [(IF_EQUAL, 0, len(body), number), *body]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in [*program, ALLOW])


def restrict() -> None:
    program = ctypes.create_string_buffer(compiled_filter())
    header = struct.pack("HP", len(compiled_filter()) // 8, ctypes.addressof(program))
    call_libc("prctl", PR_SET_SECCOMP, MODE_FILTER, header, 0, 0)
