"""The calculations in which the relinked pw.x is compared with the stock one."""

from dataclasses import dataclass, field, replace

from inputs import (
    ALUMINIUM_SLAB,
    BORON_NITRIDE,
    DIAMOND_TPSS,
    DIAMOND_US,
    METAL,
    MIXTURE,
    NICKEL,
    PLATINUM,
    SILICON,
    SILICON_8,
    WATER,
    Input,
    mesh,
)


@dataclass(frozen=True)
class Case:
    steps: Input | list[Input]  # run in turn in one folder; the last is compared
    taken: str  # parts that psikern must serve in the last step
    left: str = ""  # parts that it must leave to QE at least once
    ranks: int = 1
    flags: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    quick: bool = False  # part of the test suite
    stock_flags: str = ""  # if the stock program is right only with others


BANDS = "vloc_psi sum_band"
META = BANDS + " h_psi_meta"
SOFT = BANDS + " addusdens newd"
ALL = SOFT + " projectors"
FFT = " fft"

STAGED = {"PSIKERN_DEVICE": "staged"}
TWO_THREADS = {"OMP_NUM_THREADS": "2"}
SPIN = NICKEL.but(nspin=2)
CANTED = NICKEL.but(mesh(1, 1, 1, shift=1), noncolin=True, angle1__1=50, angle2__1=30)
RADICAL = WATER.but(nspin=2, tot_charge=1, tot_magnetization=1)
RADICAL_SPINORS = WATER.but(mesh(1, 1, 1), input_dft="pbe", noncolin=True, tot_charge=1, **METAL).but(
    starting_magnetization__1=0.3, angle1__1=50, angle2__1=30, degauss=0.01
)
LONE_ELECTRON = Input("9 0 0, 0 9.5 0, 0 0 10", {"H": "H.pbe-kjpaw.UPF"}, "H 0 0 0", mesh(1, 1, 1)).but(
    nspin=2, tot_magnetization=1, starting_magnetization__1=1, ecutwfc=20, ecutrho=100, conv_thr=1e-8
)
MIXTURE_GAMMA = MIXTURE.but("gamma")
TPSS_SPIN = DIAMOND_TPSS.but(nspin=2, tot_magnetization=2, tstress=False, **METAL)
GOLD = Input(PLATINUM.cell, {"Au": "Au.pz-rrkjus_aewfc.UPF"}, "Au 0 0 0, Au 0 0 0.52", mesh(1, 1, 1)).but(
    ecutwfc=16, ecutrho=100, **METAL
)
HUBBARD_U = "HUBBARD ortho-atomic\nU Ni-3d 3"
PATH = "crystal_b\n3\n0 0 0 4\n0.5 0 0 3\n0.5 0.5 0.1 1"
SAWTOOTH = {"tefield": True, "edir": 3, "emaxpos": 0.02, "eopreg": 0.1, "eamp": 0.005, "tstress": False}
HYBRID = {"input_dft": "pbe0", "ecutwfc": 8, "x_gamma_extrapolation": False}
PBE0 = SILICON.but(nqx1=2, nqx2=2, **HYBRID)
PBE0_GAMMA = SILICON_8.but("gamma", nbnd=17, **HYBRID).but(ecutfock=20)
# With all 48 operations, half of which have a translation.
HSE = replace(SILICON, atoms="Si 0 0 0, Si 0.25 0.25 0.25").but(
    mesh(2, 2, 2), input_dft="hse", ecutwfc=8, nqx1=2, nqx2=2, nqx3=2
)
HSE_CUBE = HSE.but(mesh(3, 3, 3), nqx1=1, nqx2=1, nqx3=1)
PBE0_SPIN = Input(
    "5 0 0, 0 5.5 0, 0 0 8", {"H": "H.pz-vbc.UPF"}, "H 0 0 0, H 0 0 0.18, H 0.5 0.45 0.6", mesh(2, 2, 1)
).but(nspin=2, tot_magnetization=1, nqx1=2, nqx2=2, **HYBRID)
PBE0_SPINORS = replace(HSE, species={"Si": "Si.rel-pbe-rrkj.UPF"}).but(
    mesh(2, 1, 1), nqx2=1, nqx3=1, noncolin=True, lspinorb=True, tstress=False, tprnfor=False
)
# QE has no forces or stress for these.
SOFT_HYBRID = {"input_dft": "pbe0", "tprnfor": False, "tstress": False}
PBE0_US = replace(DIAMOND_US, atoms="C 1.1 0 -1, C 0.37 0.25 0.25").but(mesh(3, 1, 1), **SOFT_HYBRID)
PBE0_WATER = WATER.but(ecutwfc=10, ecutrho=60, **SOFT_HYBRID)
PBE0_PAW = replace(BORON_NITRIDE, species={"B": "B.pz-vbc.UPF", "N": "N.pbe-kjpaw.UPF"}).but(
    mesh(2, 1, 1), nqx1=2, nqx2=1, nqx3=1, **SOFT_HYBRID
)
ACE = "vexx vexxace"
UNFINISHED = {"electron_maxstep": 3, "scf_must_converge": False}

CASES = {
    # Kinds of pseudopotential, band and spin
    "norm_conserving": Case(SILICON_8, BANDS + FFT, quick=True),
    "few_projectors": Case(SILICON, BANDS + FFT, left="projectors"),
    "gamma": Case(SILICON_8.but("gamma", nbnd=17, input_dft="pbe"), BANDS + FFT),
    "no_projectors": Case(
        Input(WATER.cell, {"H": "H.pz-vbc.UPF"}, "H 0 0 0, H 0.1 0.1 0.1", "gamma", {"ecutwfc": 15}), BANDS
    ),
    "ultrasoft": Case(DIAMOND_US, SOFT + FFT),
    "paw": Case(BORON_NITRIDE, SOFT + FFT),
    "mixed_species": Case(MIXTURE, ALL + FFT),
    "mixed_species_gamma": Case(MIXTURE_GAMMA, ALL + FFT, quick=True),
    "collinear": Case(SPIN, ALL + FFT),
    "collinear_gamma": Case(RADICAL.but(input_dft="pbe"), SOFT + FFT),
    "empty_spin_channel": Case(LONE_ELECTRON, SOFT + FFT, quick=True),
    "spinors": Case(CANTED, ALL + FFT),
    "spinors_gga": Case(RADICAL_SPINORS, SOFT + FFT),
    "spinors_not_magnetic": Case(SILICON_8.but(noncolin=True), BANDS),
    "spin_orbit": Case(PLATINUM, ALL + FFT),
    "spin_orbit_magnetic": Case(PLATINUM.but(starting_magnetization__1=0.3, angle1__1=40), ALL),
    "constrained_moment": Case(SPIN.but(constrained_magnetization="atomic", **{"lambda": 0.1}), ALL),
    "tetrahedra": Case(ALUMINIUM_SLAB.but(mesh(4, 4, 1), occupations="tetrahedra_opt"), BANDS),
    # Functionals
    "meta_gga": Case(DIAMOND_TPSS, META + FFT),
    "meta_gga_gamma": Case(DIAMOND_TPSS.but("gamma", nbnd=5), META),
    "meta_gga_spin": Case(TPSS_SPIN, META),
    "van_der_waals": Case(WATER.but(input_dft="vdw-df"), SOFT + FFT),
    "xdm": Case(BORON_NITRIDE.but(vdw_corr="xdm"), SOFT),
    "tkatchenko_scheffler": Case(SILICON.but(input_dft="pbe", vdw_corr="ts"), BANDS),
    "hubbard_u": Case(SPIN.but(cards=HUBBARD_U), ALL),
    "hubbard_u_spinors": Case(CANTED.but(cards=HUBBARD_U, tstress=False, tprnfor=False), ALL),
    "hubbard_v": Case(BORON_NITRIDE.but(cards="HUBBARD atomic\nU N-2p 2\nV B-2p N-2p 1 2 0.5"), SOFT),
    "hubbard_pseudo": Case(GOLD.but(cards="HUBBARD pseudo\nU Au-5d 3", tstress=False), SOFT),
    # Hybrid functionals
    "hybrid": Case(PBE0, "vexx exx_stress"),
    "hybrid_symmetry": Case(HSE, "vexx"),
    "hybrid_gamma": Case(PBE0_GAMMA, ACE),
    "hybrid_gamma_spin": Case(PBE0_SPIN.but("gamma", nqx1=1, nqx2=1), ACE),
    "hybrid_gamma_empty_bands": Case(PBE0.but("gamma", nqx1=1, nqx2=1, nbnd=8), ACE),
    "hybrid_spin": Case(PBE0_SPIN, "vexx"),
    "hybrid_spinors": Case(PBE0_SPINORS, "vexx"),
    "hybrid_magnetic_spinors": Case(
        PBE0_SPINORS.but(starting_magnetization__1=0.5, angle1__1=40, nbnd=10, **METAL), "vexx"
    ),
    "hybrid_metal": Case(PBE0.but(mesh(3, 1, 1), nqx1=3, nqx2=1, tot_charge=-0.5, **METAL), "vexx"),
    "hybrid_coarse_mesh": Case(PBE0.but(mesh(4, 1, 1, shift=1), nqx2=1), "vexx"),
    "hybrid_ecutfock": Case(HSE.but(ecutfock=10), "vexx"),
    "hybrid_cut_off": Case(PBE0_SPIN.but(exxdiv_treatment="vcut_spherical", tstress=False), "vexx"),
    "hybrid_wigner_seitz": Case(
        PBE0_SPIN.but(exxdiv_treatment="vcut_ws", ecutvcut=0.7, tstress=False), "vexx"
    ),
    "hybrid_screened": Case(PBE0_SPIN.but(input_dft="hse"), "vexx exx_stress"),
    "hybrid_gaussian_gamma": Case(
        PBE0_SPIN.but("gamma", nqx1=1, nqx2=1, input_dft="gaupbe", exxdiv_treatment="none"), "exx_stress"
    ),
    "hybrid_gaussian": Case(PBE0.but(input_dft="gaupbe", exxdiv_treatment="none"), "vexx"),
    "hybrid_without_ace": Case(PBE0.but(ace=False), "vexx"),
    "hybrid_gamma_without_ace": Case(PBE0.but("gamma", nqx1=1, nqx2=1, ace=False), "vexx"),
    "hybrid_from_files": Case(
        [PBE0.but(conv_thr=1e-4), PBE0.but(startingpot="file", startingwfc="file")], "vexx"
    ),
    "hybrid_relax": Case(PBE0.but(calculation="relax", nstep=2), "vexx"),
    "hybrid_variable_cell": Case(HSE.but(calculation="vc-relax", press_conv_thr=30), "vexx"),
    "hybrid_ultrasoft": Case(PBE0_US.but(nqx1=3), "vexx"),
    "hybrid_ultrasoft_gamma": Case(PBE0_WATER, ACE),
    "hybrid_ultrasoft_spin": Case(
        PBE0_WATER.but(nspin=2, tot_charge=1, tot_magnetization=1, ecutwfc=15, ecutrho=90), ACE
    ),
    "hybrid_ultrasoft_without_ace": Case(PBE0_US.but(ace=False), "vexx"),
    "hybrid_paw": Case(PBE0_PAW, "vexx"),
    "hybrid_paw_gamma": Case(PBE0_PAW.but("gamma", nqx1=1), ACE),
    "hybrid_two_ranks_ultrasoft": Case(PBE0_WATER, ACE, ranks=2),
    "hybrid_three_ranks_paw": Case(PBE0_PAW, "vexx", ranks=3, flags="-nk 1"),
    "hybrid_pools_paw": Case(PBE0_PAW, "vexx", ranks=2, flags="-nk 2"),
    "hybrid_two_ranks": Case(HSE, "vexx exx_stress", ranks=2, flags="-nk 1", quick=True),
    "hybrid_two_ranks_gamma": Case(PBE0_GAMMA, ACE, ranks=2, quick=True),
    "hybrid_three_ranks": Case(PBE0_SPIN, "vexx", ranks=3, flags="-nk 1"),
    "hybrid_three_ranks_one_q": Case(HSE_CUBE, "vexx", ranks=3, flags="-nk 1"),
    "hybrid_four_ranks_gamma": Case(PBE0.but("gamma", nqx1=1, nqx2=1, nbnd=5), ACE, ranks=4),
    "hybrid_two_ranks_spinors": Case(PBE0_SPINORS, "vexx", ranks=2, flags="-nk 1"),
    "hybrid_two_ranks_without_ace": Case(PBE0.but("gamma", nqx1=1, nqx2=1, ace=False), "vexx", ranks=2),
    "hybrid_pools": Case(HSE.but(tstress=False), "vexx", ranks=2, flags="-nk 2"),
    "hybrid_pools_of_two_ranks": Case(PBE0_SPIN.but(tstress=False), "vexx", ranks=4, flags="-nk 2"),
    "hybrid_band_groups": Case(PBE0, BANDS, left="vexx", ranks=2, flags="-nk 1 -nb 2"),
    "hybrid_task_groups": Case(PBE0, "vexx", ranks=2, flags="-nk 1 -nt 2"),
    "hybrid_device": Case(HSE, "vexx", environment=STAGED),
    "hybrid_device_spinors": Case(PBE0_SPINORS, "vexx", environment=STAGED),
    "hybrid_device_two_ranks": Case(PBE0_SPIN, "vexx", ranks=2, flags="-nk 1", environment=STAGED),
    "hybrid_device_two_ranks_gamma": Case(PBE0_GAMMA, ACE, ranks=2, environment=STAGED),
    # Eigensolvers and mixing
    "conjugate_gradients": Case(MIXTURE.but(diagonalization="cg"), ALL),
    "conjugate_gradients_gamma": Case(SILICON_8.but("gamma", diagonalization="cg"), BANDS),
    "paro": Case(SILICON_8.but(diagonalization="paro"), BANDS),
    "rmm": Case(SILICON_8.but(diagonalization="rmm-davidson"), BANDS),
    "rmm_gamma": Case(SILICON_8.but("gamma", diagonalization="rmm-davidson"), BANDS),
    "local_tf": Case(WATER.but(mixing_mode="local-TF", startingwfc="random"), SOFT + FFT),
    # Grids and real space
    "chosen_grid": Case(DIAMOND_US.but(nr1=21, nr2=22, nr3=26, nr1s=14, nr2s=17, nr3s=15), SOFT + FFT),
    "coarse_density": Case(SILICON.but(ecutrho=36), BANDS),
    "real_space_q": Case(WATER.but(tqr=True), BANDS, left="addusdens"),
    "real_space_projectors": Case(WATER.but(tqr=True, real_space=True, tstress=False), "sum_band"),
    "real_space_k_points": Case(
        WATER.but(mesh(1, 1, 1, shift=1), tqr=True, real_space=True, tstress=False, tprnfor=False), "sum_band"
    ),
    # Fields and boundaries
    "sawtooth_field": Case(WATER.but(dipfield=True, **SAWTOOTH), SOFT),
    "berry_field": Case(
        [
            SILICON_8.but(mesh(1, 1, 3), nosym=True),
            SILICON_8.but(
                mesh(1, 1, 3),
                lelfield=True,
                gdir=3,
                nppstr=3,
                efield=0.001,
                startingwfc="file",
                tstress=False,
            ),
        ],
        BANDS,
    ),
    "isolated": Case(WATER.but(assume_isolated="mt", tstress=False), SOFT),
    "esm": Case(ALUMINIUM_SLAB.but(mesh(2, 2, 1), assume_isolated="esm", esm_bc="bc1"), BANDS),
    "cut_off_slab": Case(ALUMINIUM_SLAB.but(assume_isolated="2D"), BANDS),
    "self_interaction": Case(
        SILICON_8.but(
            mesh(1, 1, 1), nspin=2, tot_charge=-1, tot_magnetization=1, nbnd=18, sic_gamma=1, pol_type="e"
        ).but(starting_magnetization__1=0.1, tstress=False, nosym=True, **UNFINISHED),
        "vloc_psi",
        left="sum_band",
    ),
    # Moving atoms and cells
    "relax": Case(WATER.but(calculation="relax", nstep=3), SOFT),
    "dynamics": Case(
        MIXTURE.but(calculation="md", nstep=3, pot_extrapolation="second_order").but(
            wfc_extrapolation="second_order", tstress=False
        ),
        ALL,
    ),
    "variable_cell": Case(DIAMOND_US.but(calculation="vc-relax", press_conv_thr=20), SOFT + FFT),
    "variable_cell_squeezed": Case(DIAMOND_US.but(calculation="vc-relax", press=5000, nstep=4), SOFT),
    "variable_cell_meta_gga": Case(DIAMOND_TPSS.but(calculation="vc-relax", nstep=3), META),
    "variable_cell_dynamics": Case(MIXTURE_GAMMA.but(calculation="vc-md", cell_dynamics="w", nstep=3), ALL),
    # Runs that go on from others
    "restart": Case([SPIN.but(**UNFINISHED), SPIN.but(startingpot="file", startingwfc="file")], ALL),
    "restart_relaxation": Case(
        [
            WATER.but(calculation="relax", nstep=1),
            WATER.but(calculation="relax", nstep=2, restart_mode="restart"),
        ],
        SOFT,
    ),
    "nscf": Case([MIXTURE, MIXTURE.but(mesh(2, 2, 1), calculation="nscf")], "vloc_psi newd projectors"),
    "bands": Case([BORON_NITRIDE, BORON_NITRIDE.but(PATH, calculation="bands", nbnd=7)], "vloc_psi newd"),
    "bands_on_disk": Case(SPIN.but(disk_io="high"), ALL),
    # Ranks and threads
    "two_ranks": Case(SPIN, ALL, left="fft", ranks=2, flags="-nk 1", quick=True),
    "three_ranks_gamma": Case(MIXTURE_GAMMA, ALL, ranks=3),
    "two_ranks_spinors": Case(CANTED, ALL, ranks=2, flags="-nk 1"),
    "two_ranks_spin_orbit": Case(PLATINUM, ALL, ranks=2, flags="-nk 1", quick=True),
    "two_ranks_meta_gga": Case(TPSS_SPIN, META, ranks=2, flags="-nk 1", quick=True),
    "two_ranks_variable_cell": Case(
        DIAMOND_US.but(calculation="vc-relax", press_conv_thr=20), SOFT, ranks=2, flags="-nk 1", quick=True
    ),
    "two_ranks_hubbard_u": Case(SPIN.but(cards=HUBBARD_U), ALL, ranks=2, flags="-nk 1"),
    "pools": Case(SPIN, ALL + FFT, ranks=2, flags="-nk 2", quick=True),
    "pools_gamma": Case(RADICAL, SOFT, ranks=2, flags="-nk 2", stock_flags="-nk 1"),
    "pools_of_two_ranks": Case(BORON_NITRIDE, SOFT, ranks=4, flags="-nk 2"),
    "band_groups": Case(MIXTURE, ALL, ranks=2, flags="-nk 1 -nb 2"),
    "band_groups_gamma": Case(MIXTURE_GAMMA, ALL, ranks=4, flags="-nb 2"),
    "task_groups": Case(MIXTURE, ALL, ranks=2, flags="-nk 1 -nt 2"),
    "task_groups_gamma": Case(MIXTURE_GAMMA, ALL, ranks=4, flags="-nt 2"),
    "pencils": Case(DIAMOND_TPSS, META, ranks=4, flags="-nk 1 -pd .true. -nyfft 2"),
    "parallel_diagonalisation": Case(SILICON_8, BANDS, ranks=4, flags="-nk 1 -nd 4"),
    "more_ranks_than_bands": Case(SILICON.but(diagonalization="cg"), BANDS, "vloc_psi", 4, "-nk 1"),
    "threads": Case(MIXTURE, ALL + FFT, environment=TWO_THREADS),
    # The GPU's path. The option --cuda sends these to a GPU, and every other case too.
    "device": Case(CANTED, ALL, environment=STAGED),
    "device_meta_gga": Case(TPSS_SPIN, META, environment=STAGED, quick=True),
    "device_gamma": Case(RADICAL, SOFT, environment=STAGED, quick=True),
    "device_pools": Case(SPIN, ALL, ranks=2, flags="-nk 2", environment=STAGED),
}
