"""Cuts a public header into declarations and comments.

It relies on clang-format's layout: whatever a scope declares starts on a line of its own, at one indent.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
STRING = re.compile(r'"(?:\\.|[^"\\\n])*"')
NOT_PUBLIC = re.compile(
    r"^namespace detail \{$.*?^\}  // namespace detail$|^#ifdef __cplusplus$.*?^#endif$"
    r"|^#(?!define PSIKERN_(?!API)\w+ \d)[^\n]*\n|^namespace [\w:]+ \{$|^\}  // namespace[^\n]*",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Item:
    """A comment, and the declarations under it. Either may be absent."""

    comment: str
    declarations: list[str]


def comment_text(comment: str) -> str:
    inner = re.sub(r"\s*\*/$", "", comment.strip())
    return re.sub(r"^(/\*|\s*\*(?= |$)|///?) ?", "", inner, flags=re.MULTILINE).strip("\n")


def is_complete(declaration: str) -> bool:
    code = STRING.sub("", COMMENT.sub("", declaration)).rstrip()
    closed = code.count("{") == code.count("}") and code.count("(") == code.count(")")
    return code.startswith("#define") or (closed and code.endswith((";", "}")))


def items(scope: str) -> Iterator[Item]:
    comment, pending = "", ""
    declarations: list[str] = []
    for line in [*scope.splitlines(), ""]:
        if pending:
            pending += "\n" + line
        elif comment.startswith("/*") and not comment.rstrip().endswith("*/"):
            comment += line + "\n"
        elif not line or line.startswith(("/*", "//")):
            if declarations or (comment and not line.startswith("//")):
                yield Item(comment_text(comment), declarations)
                comment, declarations = "", []
            comment += line and line + "\n"
        else:
            pending = line
        if pending and is_complete(pending):
            declarations.append(pending)
            pending = ""
    if pending:
        raise ValueError(f"this declaration does not end: {pending}")


def header_items(header: str) -> Iterator[Item]:
    return items(NOT_PUBLIC.sub("", header))


def public_members(definition: str) -> Iterator[Item]:
    public = definition.partition("\n public:\n")[2].partition("\n private:")[0].removesuffix("};")
    return items(textwrap.dedent(public))


def signature(function: str) -> str:
    """On one line, without its body or a constructor's initialisers."""
    code = " ".join(COMMENT.sub("", function).split())
    for end in re.finditer(r" \{|;$|(?<=\)) : |(?<=noexcept) : ", code):
        start = code[: end.start()]
        if "(" in start and start.count("(") == start.count(")"):
            return re.sub(r"\b(PSIKERN_API|static inline|inline) ", "", start).replace("( ", "(")
    raise ValueError(f"this is no function: {function}")
