"""The Fortran modules. bindings/fortran/arguments.f90 has the c_call `it` that they work through."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from table import ARRAYS, PLANS, Family, Function, Parameter, Table, TableError
from text import broken, comment, fill_in

# The type that C sees, where it is not a pointer passed by value.
C_TYPES = {
    **dict.fromkeys(("flag", "integer", "base", "triple", "integer_result"), "integer(c_int32_t)"),
    **dict.fromkeys(("long", "size", "gamma_origin", "extents", "long_result"), "integer(c_int64_t)"),
    **dict.fromkeys(("scalar", "scalar_result"), "type(c_scalar)"),
    **dict.fromkeys(("real", "real_result", "cell"), "real(c_double)"),
    "extents_result": "integer(c_int64_t)",
}


def c_type(p: Parameter) -> str:
    return f"type({p.struct})" if p.struct else C_TYPES.get(p.kind, "type(c_ptr)")


def c_entity(p: Parameter) -> str:
    if p.kind == "cell":
        return f"{p.name}(3, 3)"
    return f"{p.name}(3)" if p.kind in ("extents", "extents_result", "triple") else p.name


def c_passing(p: Parameter) -> str:
    if p.kind in ("extents", "options", "cell"):
        return "intent(in)"
    return "intent(inout)" if p.kind == "created" or p.kind.endswith("_result") else "value"


def dummy(p: Parameter) -> tuple[str, str]:
    """The attributes and the entity of the declaration that callers see."""
    optional = ", optional" if p.optional else ""
    match p.kind:
        case kind if kind in ("context", *PLANS):
            return f"type(psikern_{kind}), intent(in){optional}", p.name
        case "created":
            return f"type(psikern_{p.name}), intent(out)", p.name
        case "flag" | "flags":
            return f"logical, intent(in){optional}", p.name + ("(:)" if p.kind == "flags" else "")
        case "integer" | "long" | "gamma_origin" | "triple":
            return f"integer, intent(in){optional}", c_entity(p)
        case "integer_result" | "long_result" | "extents_result":
            return f"integer, intent(out){optional}", c_entity(p)
        case "cell" | "point":
            return f"real(c_double), intent(in){optional}", p.name + (
                "(:)" if p.kind == "point" else "(:, :)"
            )
        case "output" | "scalar_result" | "real_result":
            return f"type(*), intent(inout){optional}, target", f"{p.name}(..)"
        case _:
            return f"type(*), intent(in){optional}, target", f"{p.name}(..)"


@dataclass
class Body:
    """The statements around the call of C."""

    variables: list[tuple[str, str]] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    arrays: int = 0

    def value_of(self, p: Parameter) -> str:
        """Adds what the parameter needs, and returns the expression that C is given."""
        if p.kind in ARRAYS:
            return self.array(p)
        if p.kind == "base":
            return "1_c_int32_t"
        if p.kind in ("context", "created", *PLANS) and not p.optional:
            return f"{p.name}%handle"
        if p.kind == "extents":
            self.variables.append((c_type(p), f"c_{p.name}(3)"))
            self.before.append(f'call it%take_extents("{p.name}", {p.name}, c_{p.name})')
            return f"c_{p.name}"
        self.variables.append((c_type(p), f"c_{c_entity(p)}"))
        if p.kind == "cell":
            self.before.append(f'call it%take_cell("{p.name}", {p.name}, c_{p.name})')
        elif p.kind == "point":
            self.variables.append(("real(c_double), target", f"kept_{p.name}(3)"))
            self.before.append(f'call it%take_point("{p.name}", {p.name}, kept_{p.name}, c_{p.name})')
        elif p.kind == "options":
            self.options(p)
        elif p.kind.endswith("_result"):
            self.result(p)
        elif p.kind == "gamma_origin":
            self.before.append(f"call it%take_origin({p.name}, c_{p.name})")
        else:
            self.number_or_plan(p)
        return f"c_{p.name}"

    def array(self, p: Parameter) -> str:
        self.arrays += 1
        leading = {"1": "", "all": ", leading=as_written"}.get(p.leading, f", leading={p.leading}")
        if p.flat_rank:
            leading += f", flat_rank={p.flat_rank if p.flat_rank.isdigit() else f'rank_of({p.flat_rank})'}"
        if p.kind == "flags":
            self.variables.append(("integer(c_int32_t), allocatable, target", f"c_{p.name}(:)"))
            self.before.append(f'call it%take_flags("{p.name}", {p.name}, c_{p.name})')
        else:
            take = "take_optional" if p.optional else "take"
            self.before.append(f'call it%{take}("{p.name}", {p.name}{leading})')
        return f"it%arrays({self.arrays})"

    def number_or_plan(self, p: Parameter) -> None:
        name, local = p.name, f"c_{p.name}"
        default = p.default if p.default.lstrip("-").isdigit() else f"{p.default}_c_double"
        match p.kind:
            case "scalar":
                default, statement = (
                    f"c_scalar({default}, 0)",
                    f'call it%take_factor("{name}", {name}, {local})',
                )
            case "real" | "size":
                statement = f'call it%take_{p.kind}("{name}", {name}, {local})'
            case "flag":
                statement = f"{local} = merge(1, 0, {name})"
            case kind if kind in PLANS:
                default, statement = "c_null_ptr", f'call it%take_handle("{name}", {name}%handle, {local})'
            case _:
                statement = f"{local} = {name}"
        if p.optional:
            self.before += [f"{local} = {default}", f"if (present({name})) {statement}"]
        else:
            self.before.append(statement)

    def options(self, p: Parameter) -> None:
        """The fields that this form of the subroutine does not have keep their default of zero."""
        values = [f"int(c_sizeof(c_{p.name}), c_int32_t)", *map(self.value_of, p.fields)]
        self.before.append(f"c_{p.name} = {p.struct}({', '.join(values)})")

    def result(self, p: Parameter) -> None:
        name, local = p.name, f"c_{p.name}"
        if p.kind in ("integer_result", "long_result", "extents_result"):
            self.before.append(f"{local} = 0")
            self.after.append((f"if (present({name})) " if p.optional else "") + f"{name} = int({local})")
            return
        self.arrays += 1
        # A complex number is the result of a complex first array.
        like, value = (", like=1", local) if p.kind == "scalar_result" else ("", f"c_scalar({local}, 0)")
        self.before.append(f'call it%take_result("{name}", {name}{like})')
        self.after.append(f"call it%give_result({self.arrays}, {value})")


def indented(lines: Iterable[str], depth: int) -> str:
    return "\n".join(" " * depth + line for line in lines)


def declared(entities: Iterable[tuple[str, str]], depth: int) -> str:
    """One statement for all the entities that have the same attributes."""
    groups: dict[str, list[str]] = {}
    for attributes, entity in entities:
        groups.setdefault(attributes, []).append(entity)
    return indented((f"{attributes} :: {', '.join(names)}" for attributes, names in groups.items()), depth)


def dummies(function: Function) -> list[Parameter]:
    return sorted((p for p in function.flattened if p.kind != "base"), key=lambda p: (p.optional, p.last))


def argument_names(family: Family, function: Function) -> list[str]:
    """Required, optional, `stat` and `errmsg`, and then those of each extension."""
    names = [p.name for p in dummies(function)]
    if not function.extends:
        return [*names, "stat", "errmsg"]
    old = argument_names(family, family.functions[function.extends])
    return old + [name for name in names if name not in old]


def late_scalars(function: Function) -> list[Parameter]:
    """Those after more than six integers or pointers, where flang 19 on x86-64 misplaces a structure.

    They go as complex numbers, which the ABIs of x86-64 and AArch64 pass just like a psikern_scalar.
    """
    in_integer_registers = [p for p in function.parameters if p.kind not in ("scalar", "real")]
    if len(in_integer_registers) <= 6:
        return []
    later = function.parameters[function.parameters.index(in_integer_registers[6]) :]
    return [p for p in later if p.kind == "scalar"]


def subroutine(family: Family, function: Function) -> str:
    if not function.parameters:
        raise TableError(f"{function.name} needs parameters, since the Fortran of {family.name} is generated")
    if function.parameters[0].kind == "destroyed":
        return fill_in("destructor.f90.in", plan=function.parameters[0].name)
    words = function.fortran or function.formula
    if not words.isascii():
        raise TableError(f"{function.name} needs a comment `fortran`, since its formula is not in ASCII")
    body = Body()
    values = {p: body.value_of(p) for p in function.parameters}
    c_types = {p: c_type(p) for p in function.parameters}
    for p in late_scalars(function):
        c_types[p], values[p] = "complex(c_double_complex)", f"as_complex({values[p]})"
    return fill_in(
        "subroutine.f90.in",
        comment=comment(words, "  ! "),
        name=function.name,
        symbol=function.symbol or function.name,
        routine=family.first_form(function).name,
        arguments=", ".join(argument_names(family, function)),
        declarations=declared(map(dummy, dummies(function)), 4),
        c_arguments=", ".join(p.name for p in function.parameters),
        c_declarations=declared(
            ((f"{c_types[p]}, {c_passing(p)}", c_entity(p)) for p in function.parameters), 8
        ),
        variables=declared(body.variables, 4),
        before=indented(body.before, 4),
        values=", ".join(values.values()),
        after=indented(body.after, 4),
    )


def struct(options: Parameter) -> str:
    fields = ["integer(c_int32_t) :: size"]
    for p in options.fields:
        zero = {"type(c_ptr)": "c_null_ptr", "type(c_scalar)": "c_scalar(0, 0)"}.get(c_type(p), "0")
        fields.append(f"{c_type(p)} :: {c_entity(p)}" + (f" = {zero}" if p.since else ""))
    return f"\n  type, bind(c) :: {options.struct}\n{indented(fields, 4)}\n  end type"


def continued(source: str) -> str:
    def lines_of(line: str) -> str:
        code = line.lstrip()
        return line if code.startswith("!") else broken(line, len(line) - len(code) + 4, " &")

    return "".join(f"{lines_of(line)}\n" for line in source.splitlines())


def with_releases(family: Family) -> Family:
    """A subroutine cannot grow, so each release that adds fields to its options adds an extension of it."""

    def as_in(function: Function, fields: set[str]) -> Function:
        parameters = tuple(
            replace(p, fields=tuple(each for each in p.fields if each.since in fields))
            for p in function.parameters
        )
        return replace(function, parameters=parameters)

    forms: dict[str, Function] = {}
    for name, function in family.functions.items():
        known = {""}
        previous = forms[name] = as_in(function, known)
        for release in dict.fromkeys(p.since for p in function.flattened if p.since):
            known.add(release)
            later = f"{name}_{release.replace('.', '_')}"
            previous = forms[later] = replace(
                as_in(function, known), name=later, extends=previous.name, symbol=name
            )
    return replace(family, functions=forms)


def module(family: Family) -> str:
    family = with_releases(family)
    functions = family.functions.values()
    structs = {p.struct: struct(p) for function in functions for p in function.parameters if p.struct}
    source = fill_in(
        "module.f90.in",
        about=comment(family.about, "! "),
        family=family.name,
        public="  public :: " + ", ".join(f"psikern_{function.name}" for function in functions),
        structs="\n".join(structs.values()),
        subroutines="\n".join(subroutine(family, function) for function in functions).rstrip(),
    )
    return continued(source)


def latest_forms(family: Family) -> dict[str, Function]:
    """What each name of the module `psikern` stands for."""
    family = with_releases(family)
    return {family.first_form(function).name: function for function in family.functions.values()}


def whole_module(table: Table) -> str:
    """An extension takes the name of the released subroutine, which stays for objects compiled before."""
    uses, private = [], []
    for family in table.families.values():
        names = [f"psikern_f_{family.name}"]
        for name, latest in latest_forms(family).items():
            if latest.extends:
                private.append(f"  private :: released_{name}")
                names.append(f"released_{name} => psikern_{name}")
                visible = dict.fromkeys((name, latest.symbol or latest.name))
                names += [f"psikern_{local} => psikern_{latest.name}" for local in visible]
        uses.append(f"  use {', '.join(names)}")
    return continued(fill_in("psikern.f90.in", uses="\n".join(sorted(uses)), private="\n".join(private)))
