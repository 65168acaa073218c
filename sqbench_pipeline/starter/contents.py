"""The text of a starter project's files."""

import json
from collections.abc import Sequence

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import did_you_mean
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


def settings_text(presets: Sequence[str], tasks: str) -> str:
    text = "# The models to compare. Keys go in .env or the environment, never here.\n"
    text += "format_version: 1\nmodels:\n"
    for name in presets:
        if name not in PRESETS:
            hint = did_you_mean(name, PRESETS) or f"; choose from: {', '.join(PRESETS)}"
            raise InputError(f"unknown preset {name!r}{hint}")
        fields = "".join(
            f"    {field}: {value if isinstance(value, str) else json.dumps(value)}\n"
            for field, value in PRESETS[name].items()
        )
        text += f"  {name}:\n{fields}{_MODEL_NOTES}"
    text += f"{_CLOSING}# judge: {presets[0]}\n"
    quoted = json.dumps(tasks, ensure_ascii=False)
    return f"{text}\n# The tasks that `sqbench ui` offers for each model.\ntask_set: {quoted}\n"


def key_names(presets: Sequence[str]) -> list[str]:
    return [PRESETS[name]["api_key_env"] for name in presets if "api_key_env" in PRESETS[name]]


def env_text(presets: Sequence[str]) -> str:
    keys = "".join(f"{name}=\n" for name in key_names(presets))
    return f"# Copy this file to .env and fill it in. Git ignores .env.\n{keys}"
