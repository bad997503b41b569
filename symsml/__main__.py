import gc

from symsml.cli import main


def run() -> int:
    """The command as a process of its own, in which the collector need not keep walking the modules as they load."""
    gc.set_threshold(50_000)
    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    raise SystemExit(run())
