"""Lets Kattis and DOMjudge call a program that follows testlib's convention."""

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


def adapt(role: str, source: str, settings: list[str]) -> None:
    if role == "validator":
        sys.exit(42 if run(source, settings) == 0 else 43)
    given, answer, feedback = sys.argv[1:4]
    output = os.path.join(feedback, "contestant.out")
    with open(os.path.join(feedback, "judgemessage.txt"), "w") as messages:
        os.dup2(messages.fileno(), 2)
    if role == "checker":
        with open(output, "wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
    code = run(source, [given, output, answer, *settings])
    sys.exit(42 if code == 0 else 43 if code in (1, 2, 4, 7, 8) else 3)
