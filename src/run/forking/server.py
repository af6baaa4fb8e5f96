"""A fork server for Python. It compiles the program once, and only its copies run it."""

import atexit
import ctypes
import os
import signal
import sys
import types

# These modules start no thread and read no input, so they can be loaded once for all copies.
PRELOADED = """argparse array ast bisect collections contextlib copy dataclasses decimal fractions functools heapq
importlib io itertools json marshal math operator random re string threading time typing"""
CLONE_PARENT = 0x8000
PR_SET_PDEATHSIG = 1


def load(path: str) -> types.CodeType:
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    del sys.path[0]
    own = {name.split(".")[0] for name in os.listdir(os.path.dirname(path))}
    for name in set(PRELOADED.split()).intersection(code.co_names) - own:
        __import__(name)
    sys.path.insert(0, os.path.dirname(path))
    return code


def wait_for_copy() -> None:
    """Returns only in a copy. Each call waits for an input, and tells the worker the id of the last copy."""
    libc, clone = ctypes.CDLL(None), 56 if os.uname().machine == "x86_64" else 220
    syscall, prctl = libc.syscall, libc.prctl
    syscall.argtypes, prctl.argtypes = [ctypes.c_long] * 6, [ctypes.c_long] * 2
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    flags, kill = CLONE_PARENT | signal.SIGCHLD, int(signal.SIGKILL)
    copy = syscall(clone, flags, 0, 0, 0, 0)
    while copy > 0:
        copy = syscall(clone, flags, 0, copy, 0, 0)
    if copy < 0:
        os._exit(1)
    prctl(PR_SET_PDEATHSIG, kill)


def serve() -> None:
    del sys.argv[0]
    code, server, main = load(sys.argv[0]), sys.modules["__main__"], types.ModuleType("__main__")
    main.__file__, main.__dict__["__builtins__"] = sys.argv[0], sys.modules["builtins"]
    sys.modules.update({"__main__": main, "__server__": server})
    wait_for_copy()
    if "random" in sys.modules:
        sys.modules["random"].seed()
    try:
        exec(code, main.__dict__)  # noqa: S102
    except SystemExit as stop:
        if stop.code:
            raise
    # The interpreter's own way to exit takes longer than most runs. It is needed only to wait for threads.
    if "threading" not in sys.modules or sys.modules["threading"].active_count() == 1:
        atexit._run_exitfuncs()
        main.__dict__.clear()
        if not sys.stdout.closed:
            sys.stdout.flush()
        os._exit(0)


serve()
