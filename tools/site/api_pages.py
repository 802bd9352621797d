"""The pages of the API reference, in reStructuredText: C and C++ from the headers, Python from docstrings."""

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from declarations import Item, header_items, public_members, signature

LANGUAGES = {"c": "C", "cpp": "C++", "python": "Python"}
TOPICS = {
    "core": "Contexts, arrays and errors",
    "context": "Contexts",
    "view": "Arrays",
    "buffer": "Device memory",
    "error": "Errors",
    "frameworks": "Arrays",
    "runtime": "Threads, memory and devices",
    "errors": "Errors",
    "planewave": "Plane-wave operators",
    "sphere_set": "Many k-points",
    "exchange": "Exact exchange",
    "atoms": "Functions centred on atoms",
    "density": "Densities from bands on a grid",
    "symmetry": "Symmetrisation",
    "bands": "Steps of an eigensolver",
    "elementwise": "Elementwise operations",
    "reduce": "Reductions",
    "indexed": "Scatter and gather",
    "permute": "Permutation",
    "blas": "Matrix product",
    "thread": "A thread's contexts",
    "mpi": "MPI",
    "mpi_operators": "MPI",
    "gpaw": "GPAW",
}
TYPE = re.compile(r"(?:template <.*>\n)?(?:typedef |inline constexpr )?(struct|class|enum class|enum|using) ")
CPP_KINDS = {"class": "class", "struct": "struct", "inline": "struct", "enum": "enum-class", "using": "type"}


def heading(title: str, rule: str) -> str:
    return f"{title}\n{rule * len(title)}\n\n"


def title_of(topic: str, language: str) -> str:
    return heading(f"{TOPICS[topic]} ({LANGUAGES[language]})", "=")


def indented(text: str) -> str:
    return textwrap.indent(text, "   ")


def code_block(language: str, code: str) -> str:
    return f".. code-block:: {language}\n\n{indented(code)}\n\n"


def inline(text: str) -> str:
    """A comment is plain text, but for `names`. What it names of the C interface becomes a link."""

    def marked(found: re.Match[str]) -> str:
        if found[1]:
            return f"\\ ``{found[1]}``\\ "
        return f"\\ :c:expr:`{found[2]}`\\ " if found[2] else "\\" + found[0]

    return re.sub(r"`([^`]+)`|\b(psikern_\w+)|[*|_\\]", marked, " ".join(text.split()))


def prose(comment: str) -> str:
    """Indented lines are formulas or tables, and keep their layout."""
    parts = re.split(r"((?:^  .*\n?)+)|\n\n", comment, flags=re.MULTILINE)
    return "".join(
        code_block("text", textwrap.dedent(part).replace("`", ""))
        if part[0] == " "
        else inline(part) + "\n\n"
        for part in parts
        if part and part.strip()
    )


def type_entry(language: str, declaration: str, comment: str) -> str:
    template, _, named = (
        declaration.partition("\n") if declaration.startswith("template") else ("", "", declaration)
    )
    name = re.search(r"(?:struct|class|using) (?:PSIKERN_API )?(\w+)", named)
    if declaration.startswith(("enum {", "#define")) or not name:
        return prose(comment) + code_block(language, declaration)
    body = prose(comment)
    if "\n public:\n" in declaration:
        body += "".join(entries(language, public_members(declaration)))
    elif not re.fullmatch(r"typedef struct \w+ \w+;", declaration):
        body += code_block(language, declaration)
    kind = "type" if language == "c" else CPP_KINDS[named.split()[0]]
    return f".. {language}:{kind}:: {template} {name[1]}\n\n{indented(body)}\n"


def function_entry(language: str, declarations: list[str], comment: str) -> str:
    """Functions that share a comment. A C++ function links to the C functions that have its rules."""
    body = prose(comment)
    called = dict.fromkeys(re.findall(r"(?:check\(|[?:]|>\()\s*(psikern_\w+)[(,]", "".join(declarations)))
    if language == "cpp" and called:
        body += "In C: " + ", ".join(f":c:func:`{name}`" for name in called) + ".\n"
    signatures = "\n   ".join(map(signature, declarations))
    return f".. {language}:function:: {signatures}\n\n{indented(body)}\n"


def entries(language: str, found: Iterable[Item]) -> Iterator[str]:
    for item in found:
        comment = item.comment
        if section := re.match(r"---- (.*) ----\n?", comment):
            yield heading(section[1], "-")
            comment = comment[section.end() :]
        # What the header defines outside its class is declared inside it too.
        declarations = [each for each in item.declarations if not re.match(r"inline [^(]* \w+::\w+\(", each)]
        types = [each for each in declarations if TYPE.match(each) or each.startswith(("typedef", "#define"))]
        functions = [each for each in declarations if each not in types]
        for declaration in types:
            yield type_entry(language, declaration, comment)
            comment = ""
        if functions:
            yield function_entry(language, functions, comment)
        elif not re.search(r"generated", comment, re.IGNORECASE):
            yield prose(comment)


def header_page(paths: list[Path]) -> str:
    """The headers of one topic."""
    language = "c" if paths[0].suffix == ".h" else "cpp"
    page = title_of(paths[0].stem, language)
    for path in paths:
        text = path.read_text()
        page += code_block(language, f"#include <{path.as_posix().rpartition('include/')[2]}>")
        if namespace := re.search(r"^namespace (psikern[\w:]*) \{", text, re.MULTILINE):
            page += f".. cpp:namespace:: {namespace[1]}\n\n"
        page += "".join(entries(language, header_items(text)))
    return page


def python_pages(package: Path) -> dict[str, str]:
    """A page for each module from which the package takes its public names."""
    pages = {"gpaw": title_of("gpaw", "python") + ".. automodule:: psikern.gpaw\n   :members:\n"}
    for node in ast.parse((package / "__init__.py").read_text()).body:
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("psikern._"):
            topic = node.module.removeprefix("psikern._")
            source = ast.parse((package / f"_{topic}.py").read_text()).body
            defined = (each.name for each in source if isinstance(each, ast.FunctionDef | ast.ClassDef))
            page = title_of(topic, "python") + ".. currentmodule:: psikern\n\n"
            for name in dict.fromkeys(
                name for name in defined if name in {alias.name for alias in node.names}
            ):
                is_class = name[0].isupper()
                page += (
                    f".. autoclass:: {name}\n   :members:\n\n"
                    if is_class
                    else f".. autofunction:: {name}\n\n"
                )
            pages[topic] = page
    return pages


def public_headers(root: Path) -> dict[str, list[Path]]:
    """By the name of their page. `psikern.h` and `psikern.hpp` only include the others."""
    pages: dict[str, list[Path]] = {}
    for path in sorted([*root.glob("include/**/*.h*"), *root.glob("mpi/include/**/*.h*")]):
        if path.stem != "psikern":
            language = "c" if path.suffix == ".h" else "cpp"
            pages.setdefault(f"{language}/{path.stem.removesuffix('_operators')}", []).append(path)
    return pages


def api_pages(root: Path) -> dict[str, str]:
    pages = {name: header_page(paths) for name, paths in public_headers(root).items()}
    pages |= {f"python/{name}": page for name, page in python_pages(root / "bindings/python/psikern").items()}
    openings = {
        "c": "These pages hold the full rules of each operation, for every language.\n",
        "cpp": "Functions link to their counterparts in C, which have the full rules.\n",
        "python": ".. automodule:: psikern\n",
    }
    for language, opening in openings.items():
        topics = "".join(f"   {topic}\n" for topic in TOPICS if f"{language}/{topic}" in pages)
        contents = f".. toctree::\n   :maxdepth: 1\n\n{topics}"
        pages[f"{language}/index"] = heading(f"{LANGUAGES[language]} API", "=") + f"{opening}\n{contents}"
    return pages
