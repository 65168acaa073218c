"""The text of a starter project's files."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import did_you_mean, validated
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.presets import PRESETS

TASKS = """\
id,prompt,expected,criterion
order-code,Reply with the order code alone: order KX-0072 left dock 4 at 09:15.,KX-0072,exact
cartons,48 cartons hold 25 items each. 310 items are shipped. How many are left?,890,number
contact,"Give JSON with the keys name and city: Mei lives in Suzhou.",\
"{""name"": ""Mei"", ""city"": ""Suzhou""}",json
"""
IGNORED = (".env", ".sqbench/")

_MODEL_NOTES = """\
    # Per million tokens, from your provider's price list. With no price, cost is unknown.
    # price: {currency: USD, input: 1, cached_input: 0.1, output: 4}
"""
_CLOSING = """
# A model can also take:
#   protocol: openai-chat    # or openai-responses, anthropic, gemini
#   params: {}               # sent with each request, as given
#   concurrency: 16          # also rpm and tpm
#   retries: 3

# The model, from those above, that grades `judge` criteria.
"""


Models = Mapping[str, Mapping[str, Any]]


def chosen_models(presets: Sequence[str], endpoint: Mapping[str, str | None]) -> Models:
    """`endpoint` holds the fields of the user's own, which is named `own`. Default: DeepSeek."""
    own = {field: value for field, value in endpoint.items() if value is not None}
    models = {}
    for name in presets or ["deepseek"] * (not own):
        if name not in PRESETS:
            hint = did_you_mean(name, PRESETS) or f"; choose from: {', '.join(PRESETS)}"
            raise InputError(f"unknown preset {name!r}{hint}; any other takes --base-url")
        models[name] = PRESETS[name]
    if own:
        if not {"base_url", "model"} <= own.keys():
            raise InputError("your own endpoint needs both --base-url and --model")
        validated(ModelConfig, own, file=None)
        models["own"] = own
    return models


def settings_text(models: Models, tasks: str) -> str:
    text = "# The models to compare. Keys go in .env or the environment, never here.\n"
    text += "format_version: 1\nmodels:\n"
    for name, model in models.items():
        fields = "".join(f"    {field}: {_as_yaml(value)}\n" for field, value in model.items())
        text += f"  {name}:\n{fields}{_MODEL_NOTES}"
    text += f"{_CLOSING}# judge: {next(iter(models))}\n"
    quoted = json.dumps(tasks, ensure_ascii=False)
    return f"{text}\n# The tasks that `sqbench ui` offers for each model.\ntask_set: {quoted}\n"


def _as_yaml(value: object) -> str:
    """Quoted unless it is plainly a name or an address."""
    plain = isinstance(value, str) and re.fullmatch(r"(?=.*[-_/])[A-Za-z][\w.:/-]*\w", value)
    return str(value) if plain else json.dumps(value, ensure_ascii=False)


def key_names(models: Models) -> list[str]:
    return [model["api_key_env"] for model in models.values() if "api_key_env" in model]


def env_text(models: Models) -> str:
    keys = "".join(f"{name}=\n" for name in key_names(models))
    return f"# Copy this file to .env and fill it in. Git ignores .env.\n{keys}"
