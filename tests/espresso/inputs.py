"""Small inputs for pw.x. Their atoms are off the sites of symmetry, so that there are forces and stress."""

from dataclasses import dataclass, field, replace

NAMELISTS = {
    "control": "calculation disk_io dipfield etot_conv_thr forc_conv_thr gdir lelfield lberry nberrycyc "
    "nppstr nstep outdir restart_mode tefield tprnfor tstress dt",
    "electrons": "conv_thr diago_full_acc diagonalization efield electron_maxstep mixing_beta mixing_mode "
    "real_space scf_must_converge startingpot startingwfc tqr adaptive_thr",
    "ions": "ion_dynamics pot_extrapolation wfc_extrapolation",
    "cell": "cell_dofree cell_dynamics press press_conv_thr",
}
DEFAULTS = {
    "outdir": ".",
    "tprnfor": True,
    "tstress": True,
    "conv_thr": 1e-11,
    "diago_full_acc": True,
    "mixing_beta": 0.5,
    "ibrav": 0,
}


@dataclass(frozen=True)
class Input:
    cell: str  # three vectors in Bohr, with commas between
    species: dict[str, str]
    atoms: str  # names and fractional positions, with commas between
    k_points: str
    settings: dict = field(default_factory=dict)  # those that NAMELISTS does not list belong to &system
    cards: str = ""

    def but(self, k_points=None, cards=None, **settings):
        """`hubbard__2=1` stands for hubbard(2) = 1."""
        return replace(
            self,
            k_points=k_points or self.k_points,
            cards=cards or self.cards,
            settings=self.settings | settings,
        )

    def text(self):
        atoms = self.atoms.split(", ")
        settings = DEFAULTS | {"nat": len(atoms), "ntyp": len(self.species)} | self.settings
        lines = []
        for namelist in ("control", "system", "electrons", "ions", "cell"):
            lines.append("&" + namelist)
            lines += [assignment(key, value) for key, value in settings.items() if home(key) == namelist]
            lines.append("/")
        lines += ["ATOMIC_SPECIES", *(f"{name} 10 {file}" for name, file in self.species.items())]
        lines += ["CELL_PARAMETERS bohr", *self.cell.split(", "), "ATOMIC_POSITIONS crystal", *atoms]
        return "\n".join([*lines, "K_POINTS " + self.k_points, self.cards, ""])


def home(key):
    return next((name for name, keys in NAMELISTS.items() if key in keys.split()), "system")


def assignment(key, value):
    name, _, index = key.partition("__")
    return f"  {name}{f'({index})' if index else ''} = {value!r}"


def mesh(n1, n2, n3, shift=0):
    return f"automatic\n{n1} {n2} {n3} {shift} {shift} {shift}"


def fcc(a):
    return f"0 {a / 2} {a / 2}, {a / 2} 0 {a / 2}, {a / 2} {a / 2} 0"


METAL = {"occupations": "smearing", "smearing": "mv", "degauss": 0.04}

SILICON = Input(
    fcc(10.2), {"Si": "Si.pz-vbc.UPF"}, "Si 0 0 0, Si 0.27 0.25 0.24", mesh(2, 2, 1), {"ecutwfc": 12}
)
SILICON_8 = Input(
    "10.2 0 0, 0 10.2 0, 0 0 10.4",
    SILICON.species,
    "Si 0.02 0 0, Si 0 0.5 0.5, Si 0.5 0 0.5, Si 0.5 0.5 0, "
    "Si 0.25 0.25 0.25, Si 0.25 0.75 0.75, Si 0.75 0.25 0.75, Si 0.75 1.75 -0.75",
    mesh(2, 1, 1, shift=1),
    {"ecutwfc": 8},
)
DIAMOND_TPSS = Input(
    fcc(6.74), {"C": "C.tpss-mt.UPF"}, "C 0 0 0, C 0.26 0.25 0.25", mesh(2, 2, 1), {"ecutwfc": 30}
)
DIAMOND_US = Input(
    fcc(6.74),
    {"C": "C.pz-rrkjus.UPF"},
    "C 0 0 0, C 0.27 0.25 0.25",
    mesh(2, 2, 2, shift=1),
    {"ecutwfc": 20, "ecutrho": 120},
)
BORON_NITRIDE = Input(
    fcc(6.8),
    {"B": "B.pbe-n-kjpaw_psl.0.1.UPF", "N": "N.pbe-kjpaw.UPF"},
    "B 0 0 0, N 0.26 0.26 0.26",
    mesh(2, 2, 2),
    {"ecutwfc": 20, "ecutrho": 100},
)
# Norm-conserving, PAW and ultrasoft species in mixed order, and one atom outside the cell.
MIXTURE = Input(
    "7 0 0, 0.6 7.2 0, 1.1 -0.5 7.5",
    {"H": "H.pz-vbc.UPF", "O": "O.pbe-kjpaw.UPF", "C": "C.pbe-van_bm.UPF", "Al": "Al.pz-vbc.UPF"},
    "C 0.1 0 0, O 0.4 0.2 0.1, H 0.6 0.2 0.3, C 0.2 0.6 0.5, Al 1.7 -0.3 0.7, O 0.2 0.8 0.75",
    mesh(2, 1, 1, shift=1),
    {"ecutwfc": 12, "ecutrho": 60, "input_dft": "pbe", **METAL},
)
WATER = Input(
    "8 0 0, 0 8.5 0, 0 0 10",
    {"O": "O.pz-rrkjus.UPF", "H": "H.pz-vbc.UPF"},
    "O 0.5 0.5 0.5, H 0.68 0.5 0.62, H 0.32 0.52 0.61",
    "gamma",
    {"ecutwfc": 15, "ecutrho": 90},
)
NICKEL = Input(
    "0 3.3 3.3, 3.3 0 3.3, 6.6 6.6 0",
    {"Ni": "Ni.pz-nd-rrkjus.UPF"},
    "Ni 0 0 0, Ni 0 0 0.52",
    mesh(2, 2, 1, shift=1),
    {"ecutwfc": 20, "ecutrho": 120, "starting_magnetization__1": 0.4, **METAL},
)
PLATINUM = Input(
    "0 3.7 3.7, 3.7 0 3.7, 7.4 7.4 0",
    {"Pt": "Pt.rel-pz-n-rrkjus.UPF"},
    "Pt 0 0 0, Pt 0 0 0.52",
    mesh(1, 1, 1, shift=1),
    {"ecutwfc": 16, "ecutrho": 100, "noncolin": True, "lspinorb": True, **METAL},
)
ALUMINIUM_SLAB = Input(
    "5.3 0 0, 0 5.3 0, 0 0 22",
    {"Al": "Al.pz-vbc.UPF"},
    "Al 0 0 -0.08, Al 0.5 0.5 0.09",
    mesh(2, 2, 1, shift=1),
    {"ecutwfc": 10, **METAL},
)
