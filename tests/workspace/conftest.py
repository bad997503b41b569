from tests.running import check

__all__ = ["check"]
