"""The calls of the Python extension, the names of their arguments, and the exports of the package."""

import json

from table import ARRAYS, PLANS, RESULTS, Family, Function, Parameter, Table
from text import NOTICE, WIDTH, broken, fill_in


def described(p: Parameter) -> str:
    """The Parameter of extension/call.hpp."""
    usages = {"output": ["written"], "indices": ["indices"], "flags": ["indices"]}.get(p.kind, [])
    if p.optional and p.kind in ARRAYS + PLANS:
        usages.append("optional")
    usage = " | ".join(f"Parameter::{each}" for each in usages)
    return f'{{"{p.python}", {usage}}}' if usages else f'"{p.python}"'


def flattener(function: Function) -> str:
    """A function that takes the fields of the options one by one."""
    declarations = ", ".join(p.c_declaration for p in function.flattened)
    lines = [broken(f"psikern_status flat_{function.name}({declarations}) {{", 4)]
    for p in function.parameters:
        if p.struct:
            fields = ", ".join(each.name for each in p.fields)
            lines.append(broken(f"  const psikern_{p.struct} {p.name} = {{sizeof {p.name}, {fields}}};", 6))
    values = ", ".join(f"&{p.name}" if p.struct else p.name for p in function.parameters)
    return "\n".join([*lines, broken(f"  return psikern_{function.name}({values});", 6), "}\n\n"])


def has_options(function: Function) -> bool:
    return any(p.struct for p in function.parameters)


def python_name(family: Family, function: Function) -> str:
    """One function serves both forms of a reduction, and all extensions."""
    return family.first_form(function).name.removesuffix("_to_host")


def called(family: Family) -> list[Function]:
    """Those that Python reaches through `run`: they take a context, and make no plan."""
    kinds = {name: [p.kind for p in each.parameters] for name, each in family.functions.items()}
    return [family.functions[n] for n, k in kinds.items() if k[:1] == ["context"] and "created" not in k]


def calls(table: Table) -> str:
    flatteners, rows = "", ""
    for family in table.families.values():
        for function in called(family):
            target = f"psikern_{function.name}"
            if has_options(function):
                flatteners += flattener(function)
                target = f"flat_{function.name}"
            row = f'  add("{function.name}", "{python_name(family, function)}", {target},'
            parameters = [described(p) for p in function.flattened[1:] if p.kind not in RESULTS]
            listed = f"{{{', '.join(parameters)}}});"
            fits = len(f"{row} {listed}") <= WIDTH
            rows += f"{row} {listed}\n" if fits else f"{broken(row, 6)}\n{broken(' ' * 6 + listed, 7)}\n"
    return f"// {NOTICE}\n\n{flatteners}void add_operations() {{\n{rows}}}\n"


def renamed(table: Table) -> str:
    names: dict[str, dict[str, str]] = {}
    for family in table.families.values():
        for function in called(family):
            for p in function.flattened:
                if p.python != p.name:
                    names.setdefault(python_name(family, function), {})[p.name] = p.python
    rows = [f'    "{function}": {json.dumps(pairs)},' for function, pairs in names.items()]
    return fill_in("_renamed.py.in", rows="\n".join(rows))


def package(table: Table) -> str:
    exports = {module: list(names) for module, names in table.exports.items()}
    for family in table.families.values():
        exports.setdefault(f"_{family.name}", []).extend(each.name for each in family.operations)
    imports = [
        f"from psikern.{module} import (\n" + "".join(f"    {name},\n" for name in sorted(names)) + ")"
        for module, names in sorted(exports.items())
    ]
    listed = [f'    "{name}",' for name in sorted(name for names in exports.values() for name in names)]
    return fill_in("__init__.py.in", imports="\n".join(imports), names="\n".join(listed))
