from tests.support.place import place, plain, shared

__all__ = ["place", "plain", "shared"]
