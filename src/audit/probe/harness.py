"""Runs a Python solution on many inputs in one process, and reports what it did on each.

It reads one request as JSON. For a request without inputs, it rewrites the solution so that branches and
comparisons are recorded, and prints the compiled code. Otherwise it prints one line for each input.
"""

from __future__ import annotations

import _thread
import ast
import atexit
import builtins
import contextlib
import importlib
import io
import json
import marshal
import operator
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

# The arms of a comparison. A condition uses the first and the last, for false and true.
LESS, ONE_LESS, EQUAL, ONE_MORE, MORE = range(5)
OPERATORS = {"Eq": "eq", "NotEq": "ne", "Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge"}
LARGEST = 1 << 62
MAX_OUTPUT = 1 << 16
# Streams in memory are much faster, but a source with one of these words may need real ones.
NEED_FILES = ("open", "fileno", "os.read", "os.write", "stdout.buffer", "FileIO", "__std")

# For each site: how often each arm was taken, the smallest distance that is not 0, and its two operands.
sites: dict[int, list[int]] = {}


def row_of(site: int) -> list[int]:
    row = sites.get(site)
    if row is None:
        row = sites[site] = [0] * 8
    return row


def branch(site: int, value: Any) -> Any:
    (sites.get(site) or row_of(site))[MORE if value else LESS] += 1
    return value


def note(site: int, a: int, b: int) -> None:
    row, gap = sites.get(site) or row_of(site), a - b
    row[LESS if gap < -1 else MORE if gap > 1 else EQUAL + gap] += 1
    if gap and (not row[5] or abs(gap) <= row[5]) and -LARGEST < a < LARGEST and -LARGEST < b < LARGEST:
        row[5], row[6], row[7] = abs(gap), a, b


def compare(site: int, apply: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    kind, result = type(a), apply(a, b)
    if kind is int and type(b) is int:
        note(site, a, b)
    elif kind is str and type(b) is str and len(a) == 1 == len(b):
        note(site, ord(a), ord(b))
    elif kind in (int, float) and type(b) in (int, float):
        if abs(a) < 1e30 and abs(b) < 1e30:
            note(site, int(a), int(b))
        else:
            row_of(site)[EQUAL if a == b else LESS if a < b else MORE] += 1
    elif kind in (str, list, tuple) and type(b) is kind and len(a) < 100:
        different = [(x, y) for x, y in zip(a, b) if x != y]
        row, gap = row_of(site), len(different) + abs(len(a) - len(b))
        row[min(EQUAL + gap, MORE)] += 1
        if gap and (not row[5] or gap <= row[5]):
            pair = [ord(x) if type(x) is str and len(x) == 1 else x for x in (different or [(0, 0)])[0]]
            row[5:] = [gap] + (pair if all(type(x) is int and abs(x) < LARGEST for x in pair) else [0, 0])
    return result


def divide(site: int, apply: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    if type(a) is int and type(b) is int and b > 0:
        # It is compared with the nearest multiple, and a negative number counts as far less.
        rest = a % b
        if a < 0:
            row_of(site)[LESS] += 1
        gap = rest if rest * 2 <= b else rest - b
        note(site, a if gap >= -1 else a - 2 * gap, a - gap)
    return apply(a, b)


def sign(site: int, value: Any) -> Any:
    if type(value) is int:
        note(site, value, 0)
    return value


def call(name: str, *arguments: Any) -> ast.Call:
    nodes = [it if isinstance(it, ast.expr) else ast.Constant(it) for it in arguments]
    return ast.Call(ast.Name(f"cairn_{name}", ast.Load()), nodes, [])


def operation(name: str) -> ast.Name:
    return ast.Name(f"cairn_{name}", ast.Load())


class Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.count = 0
        self.branches: list[dict[str, Any]] = []

    def site(self) -> int:
        self.count += 1
        return self.count

    def block(self, what: str, line: int, site: int, arm: int) -> None:
        self.branches.append({"what": what, "line": line, "site": site, "arm": arm})

    def visit_If(self, node: ast.If) -> ast.AST:
        self.generic_visit(node)
        site = self.site()
        self.block("if", node.lineno, site, MORE)
        if node.orelse and not (len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If)):
            self.block("else", node.orelse[0].lineno, site, LESS)
        node.test = call("branch", site, node.test)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        site = self.site()
        self.block("loop", node.lineno, site, MORE)
        node.test = call("branch", site, node.test)
        return node

    def visit_For(self, node: ast.For) -> list[ast.AST]:
        self.generic_visit(node)
        site = self.site()
        self.block("loop", node.lineno, site, MORE)
        node.body.insert(0, ast.Expr(call("branch", site, True)))
        return [ast.Expr(call("branch", site, False)), node]

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        node.test = call("branch", self.site(), node.test)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs = [call("branch", self.site(), test) for test in node.ifs]
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        node.values = [call("branch", self.site(), value) for value in node.values]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        # In a chain, an operand in the middle is evaluated twice. So it must have no effect.
        has_effect = any(isinstance(it, ast.Call) for side in node.comparators[:-1] for it in ast.walk(side))
        self.generic_visit(node)
        names = [OPERATORS.get(type(it).__name__, "") for it in node.ops]
        if has_effect or not all(names):
            return node
        sides = [node.left, *node.comparators]
        parts: list[ast.expr] = [
            call("compare", self.site(), operation(name), a, b) for name, a, b in zip(names, sides, sides[1:])
        ]
        return parts[0] if len(parts) == 1 else ast.BoolOp(ast.And(), parts)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, (ast.Mod, ast.FloorDiv)):
            return node
        return call("divide", self.site(), operation(type(node.op).__name__.lower()), node.left, node.right)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if node.keywords or any(isinstance(it, ast.Starred) for it in node.args):
            return node
        form = (getattr(node.func, "id", ""), len(node.args))
        if form in (("min", 2), ("max", 2)):
            return call("compare", self.site(), node.func, *node.args)
        if form == ("abs", 1):
            node.args = [call("sign", self.site(), node.args[0])]
        return node


def rewrite(source: str) -> dict[str, Any]:
    rewriter = Rewriter()
    tree = ast.fix_missing_locations(rewriter.visit(ast.parse(source)))
    return {"code": marshal.dumps(compile(tree, "solution", "exec")).hex(), "branches": rewriter.branches}


class OutOfTime(BaseException):
    pass


class Text(io.StringIO):
    buffer: Any


class Bench:
    """Gives each run new standard streams, and stops it when its time is over."""

    def __init__(self, source: str, time_limit: float, named: list[Any]) -> None:
        self.input_file, self.output_file = named
        self.needs_files = any(word in source for word in NEED_FILES)
        self.time_limit, self.is_running, self.was_stopped = time_limit, False, False
        self.deadline, flags = 0.0, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
        self.files = [os.open(name, flags) for name in ("stdin", "stdout")]
        real_open = open

        def read_line(prompt: Any = "") -> str:
            sys.stdout.write(str(prompt))
            line = sys.stdin.readline()
            if not line:
                raise EOFError
            return line.rstrip("\n")

        def open_stream(file: Any, *arguments: Any, **options: Any) -> Any:
            file = {"/dev/stdin": 0, "/dev/stdout": 1}.get(file, file)
            if file in (0, 1) and len(arguments) < 6:
                options["closefd"] = False
            return real_open(file, *arguments, **options)

        tools = {name: getattr(operator, name) for name in [*OPERATORS.values(), "mod", "floordiv"]}
        tools.update(branch=branch, compare=compare, divide=divide, sign=sign)
        vars(builtins).update({f"cairn_{name}": tool for name, tool in tools.items()})
        vars(builtins).update(open=open_stream, input=read_line)
        # Solutions start a thread only to get a larger stack. A timer could not stop that thread.
        setattr(threading.Thread, "start", lambda thread: thread.run())  # noqa: B010
        setattr(threading.Thread, "join", lambda *_: None)  # noqa: B010
        if sys.platform == "win32":
            signal.signal(signal.SIGINT, self.stop)
            _thread.start_new_thread(self.interrupt_often, ())
        else:
            signal.signal(signal.SIGALRM, self.stop)

    def interrupt_often(self) -> None:
        """Windows has no timer that sends a signal."""
        while True:
            time.sleep(0.01)
            _thread.interrupt_main()

    def set_timer(self, seconds: float) -> None:
        self.deadline = time.perf_counter() + seconds
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, seconds, 0.01)

    def stop(self, *_: Any) -> None:
        if self.is_running and time.perf_counter() >= self.deadline:
            self.was_stopped = True
            raise OutOfTime

    def run(self, code: Any, text: str) -> list[Any]:
        stdin, stdout = self.real_streams(text) if self.needs_files else self.streams_in_memory(text)
        sys.stdin, sys.stdout = stdin, stdout
        for name, content in ((self.input_file, text), (self.output_file, "")):
            if name:
                with open(name, "w", newline="\n") as file:
                    file.write(content)
        sites.clear()
        began = time.perf_counter()
        end = self.execute(code)
        microseconds = int((time.perf_counter() - began) * 1e6)
        if self.needs_files:
            for stream in (sys.stdout, stdout):
                if not getattr(stream, "closed", True):
                    stream.flush()
            os.lseek(1, 0, 0)
            output = os.read(1, MAX_OUTPUT).decode("utf-8", "replace").replace(os.linesep, "\n")
        else:
            output = "" if stdout.closed else stdout.getvalue()[:MAX_OUTPUT]
        if self.output_file:
            # A file that the solution has not closed is flushed when nothing refers to it any more.
            sys.stdin, sys.stdout = stdin, stdout
            self.variables.clear()
            with contextlib.suppress(OSError), open(self.output_file, errors="replace") as file:
                output = file.read(MAX_OUTPUT) or output
        return [end, microseconds, output]

    def streams_in_memory(self, text: str) -> tuple[Any, Any]:
        stdin = Text(text)
        stdin.buffer = io.BytesIO(text.encode())
        return stdin, io.StringIO()

    def real_streams(self, text: str) -> tuple[Any, Any]:
        data = text.encode()
        os.lseek(self.files[0], 0, 0)
        os.write(self.files[0], data)
        for number, size in enumerate((len(data), 0)):
            os.ftruncate(self.files[number], size)
            os.lseek(self.files[number], 0, 0)
            os.dup2(self.files[number], number)
        return open(0), open(1, "w")

    def execute(self, code: Any) -> str:
        end, self.was_stopped = "finished", False
        try:
            try:
                self.set_timer(self.time_limit)
                self.is_running = True
                self.variables: dict[str, Any] = {"__name__": "__main__", "__builtins__": builtins}
                exec(code, self.variables)  # noqa: S102
            finally:
                self.is_running = False
        except SystemExit as stop:
            end = "crashed" if stop.code else end
        except BaseException:  # noqa: BLE001
            end = "crashed"
        self.set_timer(0)
        atexit._run_exitfuncs()
        return "stopped" if self.was_stopped else end


def main() -> None:
    request, results = json.loads(sys.stdin.read()), os.fdopen(os.dup(1), "w")
    if not request["inputs"]:
        print(json.dumps(rewrite(request["source"])), file=results, flush=True)
        return
    source, compiled = request["source"], request["code"]
    code = marshal.loads(bytes.fromhex(compiled)) if compiled else compile(source, "solution", "exec")
    # The time that an import takes must not count for the first input.
    for name in re.findall(r"^(?:import|from) +(\w+)", source, re.MULTILINE):
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    bench = Bench(source, request["time_for_one_run"], request["files"])
    stopped, deadline, flushed = 0, time.perf_counter() + request["time"], 0.0
    for text in request["inputs"]:
        end, microseconds, output = bench.run(code, text)
        trace = " ".join([f"{site} {' '.join(map(str, row))}" for site, row in sites.items()])
        results.write(f"{end} {microseconds} {output.encode('utf-8', 'replace').hex()} {trace}\n")
        stopped, now = stopped + (end == "stopped"), time.perf_counter()
        if now > deadline or stopped >= request["max_stopped"]:
            break
        # A mutant may take the whole process down, so results must not wait for long.
        if now > flushed + 0.005:
            results.flush()
            flushed = now
    results.flush()


main()
