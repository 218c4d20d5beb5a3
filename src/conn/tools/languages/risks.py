"""What shows that a program may delete, overwrite, spawn or evaluate."""

import re
from collections.abc import Callable

_RISKS = {
    "javascript": (
        r"\b(rm|rmdir|unlink|writeFile|writeTextFile|copyFile|chmod|chown|emptyDir|outputFile|spawn"
        r"|execFile)(Sync)?\s*[(,}]|\b(remove|rename|truncate|cp|move|copy|open|exec)Sync"
        r"|(\bfs\w*|promises|Deno|process|fs\S{0,12}\))\.(remove|rename|truncate|cp|move|copy|open|kill)"
        r"|child_process|createWriteStream|rimraf|execa|shelljs|\b(eval|Function)\s*\("
        r"|Bun\.(write|\$)|\$`|Deno\.(run|Command)|\.(deleteMany|drop\w*|destroy|flush(all|db))\("
        r"|(?i:drop|truncate) TABLE"
    ),
    "perl": (
        r"\b(unlink|rmdir|rmtree|remove_tree|rename|move|copy|truncate|chmod|chown|system|exec|qx"
        r"|kill|eval|syscall|sysopen)\b|`|\bopen\b[^;]{0,99}[>|]"
    ),
    "ruby": (
        r"FileUtils|\b(File|IO|Dir)\.(delete|unlink|rmdir|rename|truncate|(bin)?write|popen|ch)"
        r"|\b(system|exec|spawn|kill|rmtree|unlink|\w*eval|Open3|(delete|destroy)_all)\b|`|%x"
        r"""|open\b.{0,99}['"]w"""
    ),
    "php": (
        r"\b(unlink|rmdir|rename|copy|file_put_contents|fopen|ftruncate|chmod|chown|system|\w*exec"
        r"|passthru|popen|proc_open|eval)\s*\(|`"
    ),
    "lua": r"os\.(remove|rename|execute)|io\.(p?open|output)|load",
    "r": r"\b(unlink|file\.(remove|rename|copy)|system2?|eval|write\S*|save\w*)\(",
    "applescript": r"(?i)shell ?script|delete|empty|restart|shut down",
}
# A match, or a substitution without the `e` flag: the words in it are only text.
_PERL_PATTERN = (
    r"(?:\bs([/|#!])(?:\\.|(?!\1)[^\\]){0,300}\1|(?:\b(?:if|unless|m)|[=!]~|^)\s*(/))"
    r"(?:\\.|(?!\1|\2)[^\\]){0,300}(?:\1|\2)[a-df-z]*(?![a-z])"
    r"|\bs(?:\{(?:\\.|[^{}\\]){0,300}\}){2}[a-df-z]*(?![a-z])"
)


def danger_in(
    language: str, code: str, harmless: Callable[[str], bool], editable: Callable[[str], bool]
) -> str | None:
    """What the code does that needs a look. Python is parsed; the rest is searched for words."""
    if language == "python":
        from conn.tools.languages.python_code import danger

        return danger(code, harmless=harmless, editable=editable)
    if language == "perl":
        code = re.sub(_PERL_PATTERN, " ", code)
    elif language == "javascript":
        from conn.tools.languages.javascript import without_quiet_writes

        code = without_quiet_writes(code, harmless, editable)
    risky = language not in _RISKS or re.search(_RISKS[language], code)
    return "may delete, write or run" if risky else None
