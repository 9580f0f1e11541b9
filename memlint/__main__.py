"""The `memlint` command."""

import sys


def main() -> int:
    args = sys.argv[1:]
    # The agent waits for the hook after each tool call, and importing click and git takes longer than most do.
    if args == ["hook"]:
        from memlint.agent_hook import serve_and_exit

        serve_and_exit()
    from memlint.cli.main import run

    code = run(args)
    return 0 if args[:1] == ["hook"] else code


if __name__ == "__main__":
    sys.exit(main())
