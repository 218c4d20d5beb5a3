"""Conn: a terminal that you share with your AI agents, behind a policy.

The names in `__all__` are the library. Every module under this package is private.
"""

__all__ = ["Judge", "Judgement", "PolicyError"]

# Every command starts by importing this file, so it loads nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from conn.library import Judge, Judgement, PolicyError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'conn' has no attribute {name!r}")
        from conn import library

        return getattr(library, name)
