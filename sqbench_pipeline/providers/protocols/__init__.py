"""Wire formats. Each module here is a `Wire`, named after its protocol and loaded when used."""

from importlib import import_module
from typing import cast

from sqbench_pipeline.providers.config import ProtocolName
from sqbench_pipeline.providers.protocols.wire import Wire


def wire_for(protocol: ProtocolName) -> Wire:
    return cast(Wire, import_module(f"{__name__}.{protocol.replace('-', '_')}"))
