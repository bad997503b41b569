import gc


def run() -> int:
    """The command as a process of its own, in which the collector need not keep walking the modules as they load."""
    try:
        gc.set_threshold(200_000)
        from symsml.cli import main  # Loading takes long enough for Ctrl-C to land in it.

        status = main()
        gc.freeze()
    except KeyboardInterrupt:
        return 130
    return status


if __name__ == "__main__":
    raise SystemExit(run())
