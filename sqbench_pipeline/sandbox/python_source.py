"""Reading Python that a model wrote, without running it."""

import ast
import re
import textwrap
import threading
import warnings

# Some releases of Python 3.11 and 3.12 raise SystemError when two threads build a tree at once.
_PARSING = threading.Lock()
_FILE = "<delivery>"
_FENCED = re.compile(
    r"^ {0,3}`{3,}+ *+(\w*+)[^\n`]*+\n(.*?)(?:(?<!`)`{3,}+ *+$|\Z)", re.MULTILINE | re.DOTALL
)
_DEFINITION = re.compile(r"^(?:async def|def|class) +(\w+)", re.MULTILINE)
_FUTURE = re.compile(r"^from __future__ import .*\n", re.MULTILINE)

warnings.filterwarnings("ignore", module=_FILE)


def program_from(answer: str, prefix: str) -> str:
    """The code in a reply, after `prefix`, whether it ends the prefix's function or restates it."""
    code = _code_in(answer.replace("\r\n", "\n"), _DEFINITION.findall(prefix)[-1:]) + "\n"
    if not prefix:
        return code
    prefix = prefix.rstrip(" ").removesuffix("\n") + "\n"
    if _DEFINITION.search(code) and _compiles(code):
        start, code = "".join(_FUTURE.findall(code)) + prefix, _FUTURE.sub("", code)
        programs = [start + code, f"{start}    pass\n{code}"]
    else:
        # A reply loses its first line's indent when it is stripped, and some bodies have none.
        bodies = [code] if code[0] in " \t" else [f"    {code}", textwrap.indent(code, "    ")]
        programs = [prefix + body for body in bodies]
    return next(filter(_compiles, programs), prefix + code)


def _code_in(answer: str, wanted: list[str]) -> str:
    """Of several fenced blocks, the last that defines what is wanted, not an example of its use."""
    blocks = _FENCED.findall(answer)
    codes: list[str] = [code for tag, code in blocks if tag.lower().startswith("py")]
    codes = codes or [code for _, code in blocks] or [answer]
    defining = [code for code in codes if set(wanted) & set(_DEFINITION.findall(code))]
    return (defining[-1] if defining else max(codes, key=len)).strip("\n")


def _compiles(source: str) -> bool:
    try:
        compile(source, _FILE, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def imports_in(source: bytes) -> set[str]:
    """The top-level modules imported. One whose name is computed counts as `__import__`."""
    try:
        with _PARSING:
            tree = ast.parse(source, _FILE)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    modules = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names = [node.module] if node.module else [alias.name for alias in node.names]
            modules |= {"." * node.level + name.partition(".")[0] for name in names}
        elif getattr(node, "id", getattr(node, "attr", "")) in ("__import__", "import_module"):
            modules.add("__import__")
    return modules
