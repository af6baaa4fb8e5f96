"""Lets another judge call a program that follows testlib's convention."""

from __future__ import annotations

import os
import shutil
import sys


def run(source: str, arguments: list[str]) -> int:
    """Returns the program's exit code. An exception is not caught, so the judge sees no verdict."""
    sys.argv[1:] = arguments
    try:
        exec(compile(source, "adapted", "exec"), {"__name__": "__main__"})  # noqa: S102
    except SystemExit as end:
        if end.code is None or isinstance(end.code, int):
            return end.code or 0
        print(end.code, file=sys.stderr)
        return 1
    return 0


def stdin_as_file(copy: str) -> str:
    """A copy counts towards the limit `validation_output`, so it is made only if there is no other name."""
    try:
        if os.lseek(0, 0, os.SEEK_CUR) == 0:
            return "/proc/self/fd/" + str(os.open("/proc/self/fd/0", os.O_RDONLY))
    except OSError:
        pass
    with open(copy, "wb") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
    return copy


def for_kattis(role: str, source: str, settings: list[str]) -> None:
    if role == "validator":
        sys.exit(42 if run(source, settings) == 0 else 43)
    given, answer, feedback = sys.argv[1:4]
    output = os.path.join(feedback, "contestant.out")
    with open(os.path.join(feedback, "judgemessage.txt"), "w") as messages:
        os.dup2(messages.fileno(), 2)
    if role == "checker":
        output = stdin_as_file(output)
    code = run(source, [given, output, answer, *settings])
    sys.exit(42 if code == 0 else 43 if code in (1, 2, 4, 7, 8) else 3)


def for_kattis_passes(role: str, source: str, settings: list[str]) -> None:
    """The program writes nextpass.in and state.txt in its working folder, and the judge keeps the feedback folder."""
    sys.argv[1:4] = map(os.path.abspath, sys.argv[1:4])
    os.chdir(sys.argv[3])
    try:
        for_kattis(role, source, settings)
    except SystemExit as end:
        # The judge calls it an error if a rejection comes with a next input.
        if end.code != 42 and os.path.exists("nextpass.in"):
            os.remove("nextpass.in")
        raise


def for_polygon(role: str, source: str, settings: list[str]) -> None:
    """A package that is converted for DOMjudge keeps this file. Only there is the third argument a folder."""
    if len(sys.argv) > 3 and os.path.isdir(sys.argv[3]):
        for_kattis(role, source, settings)
    sys.exit(run(source, [*sys.argv[1:4], *settings]))


def for_hydro(role: str, source: str, settings: list[str]) -> None:
    """Hydro reads the verdict from the start of stderr, so the program's messages are printed after it."""
    real_stderr = os.dup(2)
    streams = [sys.stderr, sys.stdout] if role == "checker" else [sys.stderr]
    held = [os.open(f"cairn-{stream.fileno()}.txt", os.O_RDWR | os.O_CREAT | os.O_TRUNC) for stream in streams]
    for file, stream in zip(held, streams):
        os.dup2(file, stream.fileno())
    try:
        code = run(source, [*sys.argv[1:], *settings])
        for stream in streams:
            if not stream.closed:
                stream.flush()
    finally:
        os.dup2(real_stderr, 2)
    text = next(filter(None, (os.pread(file, 1 << 16, 0).lstrip() for file in held)), b"")
    verdicts = {0: b"ok ", 1: b"wrong answer ", 2: b"wrong output format ", 7: b"points "}
    verdict = verdicts.get(code, b"FAIL ")
    known = (verdict, b"wrong answer ", b"wrong output format ", b"partially correct (", b"FAIL ")
    # Hydro obeys status(N) and score(N) in a message, and a message may quote the contestant's output.
    text = text.replace(b"status(", b"status (").replace(b"score(", b"score (")
    os.write(2, text if text.startswith(known) else verdict + text)
    sys.exit(code)
