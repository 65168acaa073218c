"""The variables that an own agent is given, and keeping their secrets out of what we store."""

import os
import re
from contextlib import suppress
from pathlib import Path

from sqbench_pipeline.agent.config import OwnAgentConfig
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.keys import Keys

_SECRET_NAME = re.compile(r"(?:^|_)(?:API)?(?:KEY|TOKEN|SECRET|PASSWORD)S?$", re.IGNORECASE)


class Environment:
    """The agent is the user's own program, so it inherits their environment."""

    def __init__(self, config: OwnAgentConfig, keys: Keys, root: Path) -> None:
        self.api_key = keys.value(config.api_key_env) if config.api_key_env else None
        path = os.pathsep.join(filter(None, (str(root), os.environ.get("PYTHONPATH"))))
        self._variables = {
            **os.environ,
            **{name: keys.value(name) for name in config.env},
            "SQBENCH_PROJECT": str(root),
            "PYTHONPATH": path,
            "PYTHONIOENCODING": "utf-8",
        }
        for name in filter(_SECRET_NAME.search, os.environ):
            # Reading a variable is what makes `keys` redact it.
            with suppress(InputError):
                keys.value(name)
        self._model = config.model
        if config.model and config.model.api_key_env:
            # Without the real key, the agent cannot spend around the meter by accident.
            self._variables.pop(config.model.api_key_env, None)

    def variables(self, gateway: dict[str, str] | None) -> dict[str, str]:
        if not (self._model and gateway):
            return self._variables
        direct = self._variables.get("no_proxy") or self._variables.get("NO_PROXY")
        return self._variables | {
            "OPENAI_BASE_URL": gateway["base_url"],
            "OPENAI_API_KEY": gateway["api_key"],
            "OPENAI_MODEL": self._model.model,
            **dict.fromkeys(
                ("no_proxy", "NO_PROXY"), ",".join(filter(None, (direct, "127.0.0.1")))
            ),
        }
