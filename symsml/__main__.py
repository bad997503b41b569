import gc
import os
import sys


def run() -> int:
    """The command as a process of its own, in which the collector need not keep walking the modules as they load."""
    try:
        gc.set_threshold(200_000)
        from symsml.cli import main  # Loading takes long enough for Ctrl-C to land in it.

        status = main()
        if sys.argv[1:2] == ["check"]:
            # Its report is written and its workers have ended. Freeing every object would only take time.
            os._exit(status)
        gc.freeze()
    except KeyboardInterrupt:
        return 130
    return status


if __name__ == "__main__":
    raise SystemExit(run())
