"""A client's settings file, in JSON or TOML, changed with the rest of it left as it is."""

import codecs
import contextlib
import json
import os
import re
import stat
import tempfile
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

Table = MutableMapping[str, Any]


class SetupError(Exception):
    """A client's settings cannot be read or changed. The message names the place and the cause."""


def shorten(path: str) -> str:
    """The path as a person would type it."""
    home = os.path.expanduser("~").rstrip("/")
    return "~" + path[len(home) :] if home and path.startswith(home + "/") else path


class SettingsFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._is_toml = path.endswith(".toml")
        try:
            data = Path(path).read_bytes() if os.path.exists(path) else b""
            self._has_bom = data.startswith(codecs.BOM_UTF8)
            self._text = data.decode("utf-8-sig")
            self.content = self._parse()
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}") from None
        except UnicodeDecodeError:
            raise self.error("is not UTF-8 text: save it as UTF-8") from None
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            is_comment = error.doc.startswith(("//", "/*"), error.pos)
            cause = "a comment, which a rewrite would lose" if is_comment else error.msg
            raise self.error(f"is not plain JSON ({place}: {cause})") from None
        except TOMLKitError as error:
            raise self.error(f"is not TOML ({error})") from None

    def error(self, problem: str) -> SetupError:
        return SetupError(f"{shorten(self.path)} {problem}")

    def table(self, parent: Table, key: str) -> Table:
        """The table under `key`, or a new one that is not yet part of the file."""
        found = parent.get(key, {})
        if not isinstance(found, MutableMapping):
            raise self.error(f"has a {key!r} that is not a table of settings")
        return found

    def tables(self, parent: Table, key: str) -> list[Table]:
        """The list of tables under `key`, or a new one that is not yet part of the file."""
        found = parent.get(key, [])
        if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
            raise self.error(f"has a {key!r} that is not a list of objects")
        return found

    def require_writable(self) -> None:
        if os.path.exists(self.path) and not os.access(self.path, os.W_OK):
            raise self.error("is read-only")

    def save(self) -> None:
        """Replace the file at one stroke. A symlink, as in a dotfiles repository, stays one."""
        target = Path(self.path).resolve()
        data = self._render().encode("utf-8-sig" if self._has_bom else "utf-8", "backslashreplace")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            fd, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
            try:
                with open(fd, "wb") as file:
                    if target.exists():
                        os.fchmod(fd, stat.S_IMODE(target.stat().st_mode))
                    file.write(data)
                    file.flush()
                    os.fsync(fd)
                os.replace(draft, target)
            finally:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(draft)
        except OSError as error:
            raise self.error(f"cannot be written: {error.strerror}") from None

    def _parse(self) -> Table:
        if self._is_toml:
            return tomlkit.parse(self._text.replace("\r\n", "\n"))
        if not self._text.strip():
            return {}
        content = json.loads(self._text, object_pairs_hook=self._without_repeats)
        if not isinstance(content, dict):
            raise self.error("does not hold a JSON object")
        return content

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> Table:
        found: Table = {}
        for key, value in pairs:
            if key in found:
                raise self.error(f"has the key {key!r} twice, and a rewrite would lose one")
            found[key] = value
        return found

    def _render(self) -> str:
        if self._is_toml:
            text = tomlkit.dumps(self.content)
        else:
            indent = re.search(r'^[ \t]+(?=")', self._text, re.MULTILINE)
            text = json.dumps(self.content, indent=indent[0] if indent else 2, ensure_ascii=False)
            text += "\n" if self._text.endswith("\n") or not self._text else ""
        return text.replace("\n", "\r\n") if "\r\n" in self._text else text
