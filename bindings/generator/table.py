"""Reads bindings/operations.toml, whose first lines describe it."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomllib

PLANS = ("grid", "sphere", "sphere_set", "symmetry", "index_map", "atoms", "augmentation")
ARRAYS = ("input", "output", "indices", "flags")
RESULTS = ("scalar_result", "real_result", "integer_result", "long_result")
NUMBERS = ("scalar", "real", "flag", "integer", "long", "size")

C_DECLARATIONS = {
    "context": "psikern_context* {name}",
    **{plan: f"const psikern_{plan}* {{name}}" for plan in PLANS},
    **dict.fromkeys(ARRAYS, "const psikern_array* {name}"),
    **dict.fromkeys(("flag", "integer", "base"), "int32_t {name}"),
    **dict.fromkeys(("long", "size", "gamma_origin"), "int64_t {name}"),
    "scalar": "psikern_scalar {name}",
    "real": "double {name}",
    "extents": "const int64_t {name}[3]",
    "triple": "int32_t {name}[3]",
    "cell": "const double {name}[9]",
    "point": "const double {name}[3]",
    "extents_result": "int64_t {name}[3]",
    "scalar_result": "psikern_scalar* {name}",
    "real_result": "double* {name}",
    "integer_result": "int32_t* {name}",
    "long_result": "int64_t* {name}",
    "created": "psikern_{name}** {name}",
    "destroyed": "psikern_{name}* {name}",
    "options": "const psikern_{struct}* {name}",
}

# The kinds that each modifier applies to, and the pattern of its value.
MODIFIERS = {
    "optional": ((*ARRAYS, *PLANS, "point", "integer_result", "long_result"), ""),
    "default": (NUMBERS, r"-?\d+(\.\d+)?"),
    "last": (NUMBERS, ""),
    "leading": (ARRAYS, r"[1-9]|all"),
    "field": (ARRAYS, r"\w+"),
    "since": ((*ARRAYS, *PLANS, *NUMBERS, "triple"), r"0\.\d+"),
    "python": ((*ARRAYS, *PLANS, *NUMBERS), r"\w+"),
    "struct": (("options",), r"\w+"),
}

# Fortran's c_call and the Python extension's Arguments have room for this many descriptors.
MOST_ARRAYS = 12


class TableError(Exception):
    """The table is malformed, or disagrees with the sources."""


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    optional: bool = False
    default: str = "0"
    last: bool = False
    leading: str = "1"
    flat_rank: str = ""
    since: str = ""
    python: str = ""
    struct: str = ""
    fields: tuple["Parameter", ...] = ()

    @property
    def c_declaration(self) -> str:
        return C_DECLARATIONS[self.kind].format(name=self.name, struct=self.struct)


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Parameter, ...] = ()
    formula: str = ""
    types: str = ""
    overlap: str = "none"
    waits: str = "no"
    returns: str = ""
    cpp: str = ""
    fortran: str = ""
    extends: str = ""
    symbol: str = ""  # of C, where that is not the name

    @property
    def flattened(self) -> list[Parameter]:
        """The parameters, with the fields of a struct in its place."""
        return [each for parameter in self.parameters for each in parameter.fields or [parameter]]


@dataclass(frozen=True)
class Family:
    name: str
    functions: dict[str, Function]
    generated: list[str] = field(default_factory=list)
    about: str = ""

    def first_form(self, function: Function) -> Function:
        """The function that gave its name to a line of extensions."""
        return self.first_form(self.functions[function.extends]) if function.extends else function

    @property
    def operations(self) -> list[Function]:
        return [each for each in self.functions.values() if each.formula and not each.extends]


@dataclass(frozen=True)
class Table:
    families: dict[str, Family]
    hand_written: list[str]
    exports: dict[str, list[str]]


def read_parameter(text: str, leading: str, structs: dict[str, list[str]]) -> Parameter:
    name, _, description = text.partition(":")
    kind, *words = description.split() or [name]
    if kind not in C_DECLARATIONS:
        raise TableError(f"{name} has the unknown kind {kind}")
    modifiers = {key: value for key, _, value in (word.partition("=") for word in words)}
    for key, value in modifiers.items():
        kinds, pattern = MODIFIERS.get(key, ((), ""))
        if kind not in kinds:
            raise TableError(f"{name} is of the kind {kind}, which has no modifier {key}")
        if not re.fullmatch(pattern, value):
            raise TableError(f"{name} cannot have {key}={value}")
    struct = modifiers.get("struct", "")
    if kind == "options" and struct not in structs:
        raise TableError(f"{name} needs struct=NAME, with a NAME from [structs]")
    return Parameter(
        name,
        kind,
        optional=kind == "gamma_origin" or "optional" in modifiers or "default" in modifiers,
        default=modifiers.get("default", "0"),
        last="last" in modifiers,
        leading="3" if "field" in modifiers else modifiers.get("leading", leading),
        flat_rank=modifiers.get("field", ""),
        since=modifiers.get("since", ""),
        python=modifiers.get("python", name),
        struct=struct,
        fields=tuple(
            replace(read_parameter(each, leading, {}), optional=True) for each in structs.get(struct, ())
        ),
    )


def read_function(name: str, entry: dict[str, Any], leading: str, structs: dict[str, list[str]]) -> Function:
    try:
        parameters = tuple(read_parameter(text, leading, structs) for text in entry.pop("parameters", ()))
        function = Function(name, parameters, **entry)
    except (TableError, TypeError) as error:
        raise TableError(f"{name}: {error}") from None
    if sum(each.kind in ARRAYS + RESULTS for each in function.flattened) > MOST_ARRAYS:
        raise TableError(f"{name} has more than {MOST_ARRAYS} arrays")
    arrays = [each.name for each in parameters if each.kind in ARRAYS and not each.optional]
    for each in parameters:
        if each.flat_rank and not each.flat_rank.isdigit() and each.flat_rank not in arrays:
            raise TableError(f"{name}: {each.name} has field={each.flat_rank}, which is no required array")
    return function


def check_extension(family: Family, function: Function) -> None:
    if function.extends not in family.functions:
        raise TableError(f"{function.name} extends {function.extends}, which is not in [{family.name}]")
    new = {each.name: each for each in function.flattened}
    for old in family.functions[function.extends].flattened:
        if new.pop(old.name, None) != old:
            raise TableError(f"{function.name} must keep {old.name} as {function.extends} has it")
    for added in new.values():
        if not added.optional and added.kind != "base":
            raise TableError(f"{function.name} adds {added.name}, which must be optional or have a default")


def read_family(name: str, entry: dict[str, Any], structs: dict[str, list[str]]) -> Family:
    leading = entry.pop("leading", "1")
    keys = [key for key, value in entry.items() if isinstance(value, dict)]
    family = Family(
        name, {key: read_function(key, entry.pop(key), leading, structs) for key in keys}, **entry
    )
    for function in family.functions.values():
        if function.extends:
            check_extension(family, function)
    return family


def read_table(path: Path) -> Table:
    entries = tomllib.loads(path.read_text(encoding="utf-8"))
    hand_written, exports, structs = (entries.pop(key) for key in ("hand_written", "exports", "structs"))
    families = {name: read_family(name, entry, structs) for name, entry in entries.items()}
    return Table(families, hand_written, exports)
