"""The tables of the manual."""

import ast
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from fortran import argument_names, dummies, latest_forms, with_releases
from table import NUMBERS, Family, Table, TableError
from text import with_region


def with_table(page: str, name: str, heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in (heading, *rows)]
    lines.insert(1, "|---" * len(heading) + "|")
    content = "\n\n" + "\n".join(lines) + "\n\n"
    return with_region(page, f"<!-- generated: {name} -->", "<!-- end -->", content)


def reference(table: Table, page: str) -> str:
    for family in table.families.values():
        rows = [
            [f"`{f.name}`", re.sub(r"[*|]", r"\\\g<0>", f.formula), f.types, f.overlap, f.waits]
            for f in family.functions.values()
            if f.formula
        ]
        page = with_table(page, family.name, ["Operation", "Formula", "Types", "Overlap", "Waits"], rows)
    return page


def fortran_rows(family: Family) -> Iterable[list[str]]:
    for name, function in latest_forms(family).items():
        if function.parameters[0].kind == "destroyed":
            continue
        arguments = {p.name: p for p in dummies(function)}
        names = argument_names(with_releases(family), function)
        required = [p.name for p in arguments.values() if not p.optional]
        optional = []
        for each in names[len(required) : None if function.extends else -2]:
            p = arguments.get(each)
            if p and p.kind == "flag":
                optional.append(f"{each}={'.false.' if p.default == '0' else '.true.'}")
            else:
                optional.append(f"{each}={p.default}" if p and p.kind in NUMBERS else each)
        yield [f"`{name}`", *(f"`{', '.join(part)}`" if part else "" for part in (required, optional))]


def fortran_page(table: Table, page: str) -> str:
    families = [family for family in table.families.values() if "fortran" in family.generated]
    rows = [row for family in families for row in fortran_rows(family)]
    return with_table(page, "signatures", ["Procedure, after `psikern_`", "Required", "Optional"], rows)


def python_signature(function: ast.FunctionDef) -> str:
    for argument in function.args.args + function.args.kwonlyargs:
        argument.annotation = None
    return f"{function.name}({ast.unparse(function.args)})".replace("'", '"')


def python_page(table: Table, package: Path, page: str) -> str:
    rows = []
    for family in table.families.values():
        source = package / f"_{family.name}.py"
        nodes = ast.parse(source.read_text(encoding="utf-8")).body
        defined = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
        for operation in family.operations:
            if operation.name not in defined:
                raise TableError(f"{source} lacks the function {operation.name}")
            rows.append([f"`{python_signature(defined[operation.name])}`", operation.returns])
    return with_table(page, "signatures", ["Call", "Result"], rows)
