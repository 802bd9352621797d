"""Holds the table to the C headers."""

import re
from collections.abc import Iterator
from pathlib import Path

from table import Function, Table


def declarations(header: Path) -> str:
    """The header on one line, without comments."""
    text = re.sub(r"/\*.*?\*/|^#[^\n]*", "", header.read_text(), flags=re.DOTALL | re.MULTILINE)
    return " ".join(text.split()).replace("( ", "(")


def prototype(function: Function) -> str:
    result = "void" if function.parameters[0].kind == "destroyed" else "psikern_status"
    return f"{result} psikern_{function.name}({', '.join(p.c_declaration for p in function.parameters)})"


def differences(table: Table, folder: Path) -> Iterator[str]:
    declared: dict[str, tuple[str, str]] = {}
    structs: dict[str, str] = {}
    for header in sorted(folder.glob("*.h")):
        text = declarations(header)
        for whole, name in re.findall(r"PSIKERN_API ([^;(]*psikern_(\w+)\([^;]*);", text):
            declared[name] = (header.stem, whole)
        structs.update(re.findall(r"typedef struct psikern_(\w+) { (.*?); }", text))

    for name in table.hand_written:
        if declared.pop(name, None) is None:
            yield f"psikern_{name} is listed as hand_written, but no header declares it"
    for family in table.families.values():
        for function in family.functions.values():
            header_name, in_c = declared.pop(function.name, ("", ""))
            if header_name != family.name:
                yield f"psikern_{function.name} is in the table, but not in {family.name}.h"
            elif function.parameters and prototype(function) != in_c:
                yield f"{family.name}.h declares\n  {in_c}\nbut the table describes\n  {prototype(function)}"
            for options in (each for each in function.parameters if each.struct):
                fields = "; ".join(["uint32_t size", *(each.c_declaration for each in options.fields)])
                if (found := structs.get(options.struct)) != fields:
                    yield f"psikern_{options.struct} has\n  {found}\nbut the table describes\n  {fields}"
    for name, (header_name, _) in declared.items():
        yield f"psikern_{name} of {header_name}.h is neither in the table nor listed as hand_written"
