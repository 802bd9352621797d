! Generated from bindings/operations.toml by `make generate`.
! Symmetrisation of densities.
! The rules are in psikern/c/symmetry.h.
module psikern_f_symmetry
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_symmetry_create, psikern_symmetry_destroy, psikern_symmetrize, &
      psikern_symmetrize_classes, psikern_symmetrize_classes_phased, psikern_symmetrize_classes_spinor

contains

  ! cell(:, i) is lattice vector i, and miller is (3, ng). Operation g takes the fractional coordinates x to
  ! matmul(rotations(:, :, g), x) + translations(:, g). All arrays are on the host.
  subroutine psikern_symmetry_create(context, cell, rotations, translations, miller, symmetry, &
      time_reversal, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: cell(..), rotations(..), translations(..), miller(..)
    type(psikern_symmetry), intent(out) :: symmetry
    logical, intent(in), optional :: time_reversal(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_symmetry_create(context, cell, rotations, translations, time_reversal, &
          miller, symmetry) bind(c, name="psikern_symmetry_create")
        import
        type(c_ptr), value :: context, cell, rotations, translations, time_reversal, miller
        type(c_ptr), intent(inout) :: symmetry
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t), allocatable, target :: c_time_reversal(:)

    call it%start("psikern_symmetry_create")
    call it%take("cell", cell)
    call it%take("rotations", rotations, leading=2)
    call it%take("translations", translations)
    call it%take_flags("time_reversal", time_reversal, c_time_reversal)
    call it%take("miller", miller)
    if (it%ready()) it%status = c_symmetry_create(context%handle, it%arrays(1), it%arrays(2), it%arrays(3), &
        it%arrays(4), it%arrays(5), symmetry%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_symmetry_destroy(symmetry)
    type(psikern_symmetry), intent(inout) :: symmetry
    procedure(destructor), bind(c, name="psikern_symmetry_destroy") :: c_symmetry_destroy

    call c_symmetry_destroy(symmetry%handle)
    symmetry%handle = c_null_ptr
  end subroutine

  ! Averages coefficients(ng) or coefficients(ng, component) over the group.
  subroutine psikern_symmetrize(context, symmetry, coefficients, spin_basis, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_symmetry), intent(in) :: symmetry
    type(*), intent(inout), target :: coefficients(..)
    integer, intent(in), optional :: spin_basis
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_symmetrize(context, symmetry, spin_basis, coefficients) &
          bind(c, name="psikern_symmetrize")
        import
        type(c_ptr), value :: context, symmetry, coefficients
        integer(c_int32_t), value :: spin_basis
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t) :: c_spin_basis

    call it%start("psikern_symmetrize")
    c_spin_basis = 0
    if (present(spin_basis)) c_spin_basis = spin_basis
    call it%take("coefficients", coefficients)
    if (it%ready()) it%status = c_symmetrize(context%handle, symmetry%handle, c_spin_basis, it%arrays(1))
    call it%finish(stat, errmsg)
  end subroutine

  ! Gives the positions indices(:, c) of x, counted from 1, their average.
  subroutine psikern_symmetrize_classes(context, indices, x, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: indices(..)
    type(*), intent(inout), target :: x(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_symmetrize_classes(context, indices, base, x) &
          bind(c, name="psikern_symmetrize_classes")
        import
        type(c_ptr), value :: context, indices, x
        integer(c_int32_t), value :: base
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_symmetrize_classes")
    call it%take("indices", indices)
    call it%take("x", x)
    if (it%ready()) it%status = c_symmetrize_classes(context%handle, it%arrays(1), 1_c_int32_t, &
        it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! The average with phases(slot, class).
  subroutine psikern_symmetrize_classes_phased(context, indices, multiplicities, phases, x, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: indices(..), multiplicities(..), phases(..)
    type(*), intent(inout), target :: x(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_symmetrize_classes_phased(context, indices, base, multiplicities, &
          phases, x) bind(c, name="psikern_symmetrize_classes_phased")
        import
        type(c_ptr), value :: context, indices, multiplicities, phases, x
        integer(c_int32_t), value :: base
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_symmetrize_classes_phased")
    call it%take("indices", indices)
    call it%take("multiplicities", multiplicities)
    call it%take("phases", phases)
    call it%take("x", x)
    if (it%ready()) it%status = c_symmetrize_classes_phased(context%handle, it%arrays(1), 1_c_int32_t, &
        it%arrays(2), it%arrays(3), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! The same for four components; the magnetisation m of slot j counts as matmul(spin_rotations(:, :, j), m).
  subroutine psikern_symmetrize_classes_spinor(context, indices, multiplicities, phases, spin_rotations, x0, &
      x1, x2, x3, spin_basis, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: indices(..), multiplicities(..), phases(..), spin_rotations(..)
    type(*), intent(inout), target :: x0(..), x1(..), x2(..), x3(..)
    integer, intent(in), optional :: spin_basis
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_symmetrize_classes_spinor(context, indices, base, multiplicities, &
          phases, spin_rotations, spin_basis, x0, x1, x2, x3) &
          bind(c, name="psikern_symmetrize_classes_spinor")
        import
        type(c_ptr), value :: context, indices, multiplicities, phases, spin_rotations, x0, x1, x2, x3
        integer(c_int32_t), value :: base, spin_basis
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t) :: c_spin_basis

    call it%start("psikern_symmetrize_classes_spinor")
    call it%take("indices", indices)
    call it%take("multiplicities", multiplicities)
    call it%take("phases", phases)
    call it%take("spin_rotations", spin_rotations, leading=2)
    c_spin_basis = 0
    if (present(spin_basis)) c_spin_basis = spin_basis
    call it%take("x0", x0)
    call it%take("x1", x1)
    call it%take("x2", x2)
    call it%take("x3", x3)
    if (it%ready()) it%status = c_symmetrize_classes_spinor(context%handle, it%arrays(1), 1_c_int32_t, &
        it%arrays(2), it%arrays(3), it%arrays(4), c_spin_basis, it%arrays(5), it%arrays(6), it%arrays(7), &
        it%arrays(8))
    call it%finish(stat, errmsg)
  end subroutine
end module
