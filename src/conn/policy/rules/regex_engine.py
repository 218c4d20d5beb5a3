"""The Rust regex engine, out of pydantic-core's extension module.

Importing that package takes ten times as long as its extension, for schema types that Conn does not
use, and `conn hook` starts anew for every command.
"""

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = ["SchemaError", "SchemaValidator"]

_NAME = "pydantic_core._pydantic_core"


def _load_extension() -> ModuleType:
    package = find_spec("pydantic_core")
    spec = package and PathFinder.find_spec(_NAME, package.submodule_search_locations)
    if not (spec and spec.loader):
        raise ModuleNotFoundError(f"No module named {_NAME!r}")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if TYPE_CHECKING:
    from pydantic_core import SchemaError, SchemaValidator
else:
    _extension = sys.modules.get(_NAME) or _load_extension()
    SchemaError, SchemaValidator = _extension.SchemaError, _extension.SchemaValidator
