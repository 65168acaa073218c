"""Layers, industries and the six segments that they make."""

from typing import Literal, get_args

Layer = Literal["L1", "L2", "L3"]
Industry = Literal["finance", "industrial", "healthcare", "government"]

LAYERS: tuple[Layer, ...] = get_args(Layer)
INDUSTRIES: tuple[Industry, ...] = get_args(Industry)


def segment_of(layer: Layer, industry: Industry | None) -> str:
    return f"{layer}-{industry}" if industry else layer


SEGMENTS = ("L1", "L2", *(segment_of("L3", industry) for industry in INDUSTRIES))
