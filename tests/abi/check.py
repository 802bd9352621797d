#!/usr/bin/env python3
"""Lists a public interface, a fact a line, and fails unless the committed list has the same lines.

With PSIKERN_ABI=append in the environment it first adds the new lines, unless one has gone or changed.
"""

import argparse
import gzip
import importlib
import inspect
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def output_of(*command, stdin=None):
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def library(path) -> Iterator[str]:
    """The soname and the exported symbols."""
    yield from (
        f"soname {name}" for name in re.findall(r"soname: \[(.*)\]", output_of("readelf", "-d", path))
    )
    yield from output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", path).split()


def c(compiler, include_dir, *other_dirs) -> Iterator[str]:
    """Functions and fields as they are declared; constants, offsets and sizes as the compiler has them."""
    headers = list(Path(include_dir).glob("psikern/c/*.h"))
    text = "".join(path.read_text() for path in headers)
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    macros = re.findall(r"#define (PSIKERN_(?!API|VERSION_)\w+) ", text)
    text = " ".join(re.sub(r"#.*", "", text).split()).replace("( ", "(")
    yield from re.findall(r"PSIKERN_API (.*?);", text)
    yield from re.findall(r"typedef [^{;]*(?=;)", text)

    facts = [(f"{name} =", name) for name in macros + re.findall(r"(PSIKERN_\w+) ?[=,}]", text)]
    for body, name in re.findall(r"typedef struct \w+ { (.*?); } (\w+);", text):
        fields = body.split("; ")
        for field in fields:
            member = re.search(r"\w+(?=[\[)]|$)", field)[0]
            facts.append((f"{name}: {field} at", f"offsetof({name}, {member})"))
        if fields[0] != "uint32_t size":  # those that start with their size may grow
            facts.append((f"{name}: size", f"sizeof({name})"))

    prints = "".join(f'printf("{words} %lld\\n", (long long){value});' for words, value in facts)
    includes = "".join(f"#include <{name}>\n" for name in ("stddef.h", "stdio.h", *headers))
    with tempfile.TemporaryDirectory() as folder:
        # A field added later could fall into padding, which older programs leave uninitialised.
        flags = ["-Werror=padded", *(f"-I{path}" for path in (include_dir, *other_dirs)), f"-o{folder}/facts"]
        output_of(compiler, *flags, "-xc", "-", stdin=f"{includes}int main(void) {{ {prints} }}")
        yield from output_of(f"{folder}/facts").splitlines()


def arguments_of(procedure, text) -> Iterator[str]:
    """Those of a Fortran procedure, with the optional ones in brackets."""
    pattern = rf"(?s)(?:subroutine|function) {procedure}\((.*?)\)(.*?)\n *(?:interface|end )"
    for arguments, declarations in re.findall(pattern, text):
        optional = re.findall(r"\w+", " ".join(re.findall(r"optional.*::(.*)", declarations)))
        yield ", ".join(f"[{word}]" if word in optional else word for word in re.findall(r"\w+", arguments))


def statements_of(source):
    """Of a file, or of those in a folder."""
    text = "".join(path.read_text() for path in sorted(Path(source).glob("*.f90")) or [Path(source)])
    return re.sub(r"&\s*", "", re.sub(r"!.*", "", text))


def fortran(source, module) -> Iterator[str]:
    """The names that gfortran exports, with arguments and public components."""
    text = statements_of(source)
    extended = dict(re.findall(r"\b(psikern_\w+) => (\w+)", text))
    sections = gzip.decompress(Path(module).read_bytes()).decode().strip().split("\n\n")
    generic_names, other_names = sections[2], sections[-1]
    for name in set(re.findall(r"'(\w+)'", (generic_names + other_names).lower())):
        if name.startswith(("psikern_f_", "__")):  # the module's parts, and the compiler's own
            continue
        yield name
        specifics = re.findall(rf"interface {name}\s+module procedure (.*)", text)
        for procedure in ", ".join([extended.get(name, name), *specifics]).split(", "):
            yield from (f"{name}({arguments})" for arguments in arguments_of(procedure, text))
        for body in re.findall(rf"\n  type[^\n]*:: {name}\n(?! *private)(.*?)end type", text, re.DOTALL):
            for kind, components in re.findall(r"(\S.*) :: (.*)", body):
                if "private" not in kind:
                    yield from (f"{name}: {kind} {part.split()[0]}" for part in components.split(", "))


def fortran_symbols(source, archive) -> Iterator[str]:
    """What an object that gfortran compiled against the module may call. No such procedure can grow."""
    text = statements_of(source)
    specifics = re.findall(r"\w+", " ".join(re.findall(r"module procedure (.*)", text)))
    for symbol in output_of(
        "nm", "--extern-only", "--defined-only", "--format=just-symbols", archive
    ).split():
        procedure = symbol.partition("_MOD_")[2]
        if procedure.startswith("psikern_") or procedure in specifics:
            yield from (f"{symbol}: {arguments}" for arguments in arguments_of(procedure, text))
        elif re.match(
            r"psikern_fortran_\w+_(single|double)$|__(vtab|def_init)_.*_Psikern_", procedure or symbol
        ):
            yield symbol


def python() -> Iterator[str]:
    """The public names and members, with their signatures or bases."""

    def signature(function):
        given = inspect.signature(function)
        parameters = [p.replace(annotation=p.empty) for p in given.parameters.values()]
        return given.replace(parameters=parameters, return_annotation=given.empty)

    package = importlib.import_module("psikern")
    for name in package.__all__:
        value = getattr(package, name)
        if inspect.isfunction(value):
            yield f"{name}{signature(value)}"
            continue
        yield f"class {name}({value.__base__.__name__})"
        for key, member in vars(value).items():
            if not key.startswith("_") or (key == "__init__" and value.__base__ is object):
                yield f"{name}.{key}{signature(member) if inspect.isfunction(member) else ''}"


def extends(new, old):
    """Whether a signature of Fortran or Python only gained optional arguments at its end."""
    start = old.removesuffix(")")
    added = r"(, (\[\w+\]|\*|\w+=[^,]+))+\)"
    return old.endswith(")") and new.startswith(start) and re.fullmatch(added, new[len(start) :])


def main():
    listers = {lister.__name__: lister for lister in (library, c, fortran, fortran_symbols, python)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("kind", choices=listers)
    parser.add_argument("arguments", nargs="*", help="those of the function named by the kind")
    options = parser.parse_args()
    found = set(listers[options.kind](*options.arguments))
    promised = set(options.list.read_text().splitlines())
    new = found - promised
    gone = {old for old in promised - found if not any(extends(line, old) for line in new)}
    if gone:
        print("Gone or changed, which breaks existing programs:", *sorted(gone), sep="\n")
    elif new and os.environ.get("PSIKERN_ABI") == "append":
        options.list.write_text("".join(f"{line}\n" for line in sorted(found)))
        return False
    if new:
        print(f"New; if meant to be public, `make generate` adds to {options.list}:", *sorted(new), sep="\n")
    return found != promised


if __name__ == "__main__":
    sys.exit(main())
