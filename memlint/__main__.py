"""The `memlint` command."""

import gc
import os
import sys


def main() -> int:
    try:
        _mend_surroundings()
        return _run(sys.argv[1:])
    except KeyboardInterrupt:
        return 130


def _mend_surroundings() -> None:
    # git's file names are UTF-8, which another locale cannot spell. Python settles that only as it starts.
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _run(args: list[str]) -> int:
    # The agent waits for the hook after each tool call, and importing click and the engine takes longer than most do.
    if args == ["hook"]:
        from memlint.commands.hook.serve import serve_and_exit

        serve_and_exit()
    # A check frees almost nothing before it ends, so garbage collection would only add a quarter to its time.
    if args[:1] not in (["review"], ["usage"]):
        gc.disable()
    import signal

    # Until a command starts and after it ends, Ctrl-C has nothing to tidy, and Python would print where it struck.
    on_interrupt = signal.getsignal(signal.SIGINT)
    at_rest = signal.SIG_DFL if callable(on_interrupt) else on_interrupt
    signal.signal(signal.SIGINT, at_rest)
    from memlint.commands.main import run

    signal.signal(signal.SIGINT, on_interrupt)
    code = run(args)
    signal.signal(signal.SIGINT, at_rest)
    gc.freeze()  # skips the last collection, at shutdown
    return 0 if args[:1] == ["hook"] else code


if __name__ == "__main__":
    sys.exit(main())
