"""The `memlint` command."""

import gc
import sys


def main() -> int:
    args = sys.argv[1:]
    # The agent waits for the hook after each tool call, and importing click and git takes longer than most do.
    if args == ["hook"]:
        from memlint.commands.hook.serve import serve_and_exit

        serve_and_exit()
    # A check frees almost nothing before it ends, so garbage collection would only add a quarter to its time.
    if args[:1] not in (["review"], ["usage"]):
        gc.disable()
    from memlint.commands.main import run

    code = run(args)
    gc.freeze()  # skips the last collection, at shutdown
    return 0 if args[:1] == ["hook"] else code


if __name__ == "__main__":
    sys.exit(main())
