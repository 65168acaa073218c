"""Invented people, firms, places and IDs. One call never gives the same one twice."""

from collections.abc import Sequence
from math import prod

from .family import Lang
from .rng import Rng

_Parts = dict[Lang, tuple[Sequence[str], ...]]
_words = str.split

_PEOPLE: _Parts = {
    "zh": (
        "赵钱孙李周吴郑王冯陈蒋沈韩杨朱秦许何吕张孔曹严金魏陶姜谢邹苏潘范",
        "子思文雨晓明若景书嘉亦清云少安以",
        "涵远琪宁岚川桐禾舟然航悦楠谦瑶衡",
    ),
    "en": (
        _words("Ada Bram Cleo Dev Elin Farid Greta Hugo Imani Jonas Kira Leon Mara Nico Priya"),
        " ",
        _words("Ash Brack Carr Dun Elder Fen Garth Hollin Kest Lark Marl Nether Orms Pell"),
        _words("by combe field ley more wick"),
    ),
}
_FIRMS: _Parts = {
    "zh": (
        "澜岚栖砚禾沐璟珩芮昀骁朔",
        "川屿桥峤汀原桐辰岑序",
        _words("科技 机电 商贸 物流 材料 电子 实业 设备"),
        ["有限公司"],
    ),
    "en": (
        _words("Alder Brin Corv Dov Elm Fal Gild Harn Isk Jor Kel Lum"),
        _words("avex brook dane enta mere ovia quist wyn"),
        " ",
        _words("Systems Supply Logistics Materials Works Trading"),
        [" Ltd"],
    ),
}
_PLACES: _Parts = {
    "zh": ("澜岚栖砚沐璟霁芷樾翎", "川州浦陵泽岭湾原", "市"),
    "en": (
        _words("Ambers Brindle Corren Darrow Esker Fallow Glimmer Harrow Ister Juniper"),
        _words("ford haven mouth stead vale wick"),
    ),
}


def people(rng: Rng, lang: Lang, count: int) -> list[str]:
    return _distinct(rng, _PEOPLE[lang], count)


def firms(rng: Rng, lang: Lang, count: int) -> list[str]:
    return _distinct(rng, _FIRMS[lang], count)


def places(rng: Rng, lang: Lang, count: int) -> list[str]:
    return _distinct(rng, _PLACES[lang], count)


def ids(rng: Rng, prefix: str, count: int, digits: int = 5) -> list[str]:
    """In no order, so that an ID gives nothing away."""
    return [f"{prefix}{n}" for n in rng.sample(range(10 ** (digits - 1), 10**digits), count)]


def phones(rng: Rng, count: int) -> list[str]:
    """Eleven digits under 100, which no mobile number begins with."""
    return ids(rng, "100", count, 8)


def _distinct(rng: Rng, parts: Sequence[Sequence[str]], count: int) -> list[str]:
    names = []
    for number in rng.sample(range(prod(map(len, parts))), count):
        name = ""
        for part in parts:
            number, index = divmod(number, len(part))
            name += part[index]
        names.append(name)
    return names
