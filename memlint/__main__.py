"""The `memlint` command."""

import gc
import sys


def main() -> int:
    args = sys.argv[1:]
    # The agent waits for the hook after each tool call, and importing click and git takes longer than most do.
    if args == ["hook"]:
        from memlint.agent_hook import serve_and_exit

        serve_and_exit()
    # A check keeps nearly all that it makes until it ends, so looking for garbage is a quarter of its time wasted.
    if args[:1] not in (["review"], ["usage"]):
        gc.disable()
    from memlint.cli.main import run

    code = run(args)
    gc.freeze()  # or Python would look once more as it shuts down
    return 0 if args[:1] == ["hook"] else code


if __name__ == "__main__":
    sys.exit(main())
