"""API keys: read from the environment or .env, and taken out of any text that repeats them."""

import os
import re
from functools import cached_property
from io import StringIO
from pathlib import Path

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.text import read_text
from sqbench_pipeline.providers.config import ModelConfig

REDACTED = "[redacted]"
# A long key that someone else cut short is still known by this much of its start.
RECOGNISABLE = 20


class Keys:
    def __init__(self, root: Path) -> None:
        self._file = root / ".env"
        self._known: set[str] = set()
        self._in_answers: re.Pattern[str] | None = None
        self._in_errors: re.Pattern[str] | None = None

    def require(self, config: ModelConfig) -> None:
        """Check that the model's variables can be used. From now on their values are redacted."""
        for name in (config.api_key_env, *config.headers_env.values()):
            if name:
                self.value(name)

    def value(self, name: str) -> str:
        exported = os.environ.get(name, "").strip()
        value = exported or (self._saved.get(name) or "").strip()
        if not value:
            raise InputError(f"{name} is not set; export it, or add {name}=... to {self._file}")
        if not (value.isascii() and value.isprintable()):
            raise InputError(
                f"{name} holds a line break or a character that is not ASCII, such as a curly "
                "quote or an invisible space; paste the key again",
                file=None if exported else self._file,
            )
        # The last word is the key itself in a header's value such as `Bearer KEY`.
        self._learn({value, value.split()[-1]})
        return value

    def redact(self, text: str) -> str:
        """Safe for answers: a placeholder such as `EMPTY` is an ordinary word, and stays."""
        return self._in_answers.sub(REDACTED, text) if self._in_answers else text

    def redact_error(self, text: str) -> str:
        """For text that nobody grades, where a short key or the start of a long one goes too."""
        text = self.redact(text)
        return self._in_errors.sub(REDACTED, text) if self._in_errors else text

    @cached_property
    def _saved(self) -> dict[str, str | None]:
        if not self._file.exists() or self._file.is_dir():
            return {}
        from dotenv import dotenv_values

        # A key may hold `${`, so nothing is expanded.
        return dotenv_values(stream=StringIO(read_text(self._file), None), interpolate=False)

    def _learn(self, values: set[str]) -> None:
        if values <= self._known:
            return
        self._known |= values
        longest_first = sorted(self._known, key=len, reverse=True)
        whole = [_spellings(key) for key in longest_first if _is_secret(key)]
        starts = [
            _spellings(key[:RECOGNISABLE]) + (r"[^\s\"',]*" if key[RECOGNISABLE:] else "")
            for key in longest_first
            if len(key) > 3
        ]
        self._in_answers = re.compile("|".join(whole)) if whole else None
        self._in_errors = re.compile("|".join(starts)) if starts else None


def _is_secret(key: str) -> bool:
    """Whether no honest answer would hold this text by chance."""
    mixed = re.search(r"\d", key) and re.search(r"[A-Za-z]", key)
    return len(key) >= (8 if mixed else 13)


def _spellings(key: str) -> str:
    """A pattern for the key with any of its characters escaped for JSON, a URL or HTML."""

    def character(c: str) -> str:
        code = f"(?i:{ord(c):02x})"
        forms = [rf"\\{{1,4}}u00{code}", f"%(?:25)?{code}", re.escape(c)]
        if not c.isalnum():
            forms += [rf"\\{{1,4}}{re.escape(c)}", f"&#x{code};", f"&#{ord(c)};"]
        return f"(?:{'|'.join(forms)})"

    return "".join(map(character, key))
