"""The inline C++ functions of the families that are regular."""

from table import ARRAYS, Family, Function, Parameter, TableError
from text import NOTICE, broken, comment

OPENING = f"// {NOTICE}\n// clang-format off\n"
CLOSING = "// clang-format on\n"

# How a kind is declared, and handed to C.
KINDS = {
    "context": ("const context& ctx", "ctx.handle()"),
    "index_map": ("const index_map& map", "map.handle()"),
    "input": ("const input& {}", "{}.descriptor()"),
    "indices": ("const input& {}", "{}.descriptor()"),
    "output": ("const output& {}", "{}.descriptor()"),
    "scalar": ("scalar {}", "{}"),
    "real": ("double {}", "{}"),
    "flag": ("bool {}", "{}"),
    "integer": ("int {}", "{}"),
    "base": ("int base = 0", "base"),
    "gamma_origin": ("gamma_origin origin = gamma_origin::none()", "origin.code()"),
}


def overload(name: str, function: Function, absent: list[Parameter]) -> str:
    declarations = [KINDS[p.kind][0].format(p.name) for p in function.parameters if p not in absent]
    values = ["nullptr" if p in absent else KINDS[p.kind][1].format(p.name) for p in function.parameters]
    opening = f"inline void {name}("
    head = broken(
        f"{opening}{', '.join(sorted(declarations, key=lambda text: '=' in text))}) {{", len(opening)
    )
    call = broken(f"  detail::check(psikern_{function.name}({', '.join(values)}));", 6)
    return f"{head}\n{call}\n}}\n"


def wrappers(family: Family) -> str:
    """A function with optional arrays has a second form without them."""
    texts = []
    for function in (each for each in family.functions.values() if each.formula):
        for p in function.parameters:
            if p.kind not in KINDS:
                raise TableError(f"{function.name}: no C++ is generated for the kind {p.kind}")
        name = family.first_form(function).name
        texts.append(f"{comment(function.cpp or function.formula, '/// ')}\n{overload(name, function, [])}")
        if optional := [p for p in function.parameters if p.optional and p.kind in ARRAYS]:
            words = f"The same without {' and '.join(p.name for p in optional)}."
            texts.append(f"{comment(words, '/// ')}\n{overload(name, function, optional)}")
    return "".join(f"\n{text}" for text in texts) + "\n"
