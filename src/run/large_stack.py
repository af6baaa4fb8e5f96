"""Runs a Python program in a thread with a large stack, because python.exe has a small one."""


def run_in_thread() -> None:
    import contextlib
    import os
    import sys
    import threading

    variables = vars(sys.modules["__main__"])
    del variables["run_in_thread"], sys.argv[0]
    variables.update(__file__=sys.argv[0], __doc__=None)
    sys.path[0] = os.path.dirname(sys.argv[0])
    with open(sys.argv[0], "rb") as file:
        code = compile(file.read(), sys.argv[0], "exec")
    errors: list[BaseException] = []

    def run() -> None:
        set_size(0)
        try:
            exec(code, variables)  # noqa: S102
        except BaseException as error:  # noqa: BLE001
            errors.append(error)

    # Windows allows less than 256 MiB, and programs that were written on Linux often ask for more.
    largest, set_size = 255 << 20, threading.stack_size
    vars(threading).update(stack_size=lambda size=0: set_size(min(size, largest)))
    thread = threading.Thread(target=run)
    if "CAIRN_MAIN_THREAD" not in os.environ:
        set_size(largest)
        # The machine may not have the memory for it, which must not fail a program that needs no large stack.
        with contextlib.suppress(RuntimeError):
            thread.start()
    if thread.ident is None:
        run()
    else:
        thread.join()
    if errors:
        raise errors[0]


run_in_thread()
