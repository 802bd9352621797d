! QE's matrix of projectors, vkb, as a plan and form factors.
! The forms are read from vkb itself, so QE's interpolation, harmonics and signs need no second statement.
module psikern_pw_projector_plan
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_ptr
  use cell_base, only: at, bg
  use constants, only: tpi
  use control_flags, only: gamma_only
  use gvect, only: mill
  use ions_base, only: ityp, nat, tau
  use kinds, only: dp
  use psikern
  use psikern_pw_engines, only: engine
  use psikern_pw_sites, only: positions
  use psikern_pw_staging, only: band_operand, stage
  use uspp, only: nhtol, nkb, ofsbeta, vkb
  use uspp_param, only: nh, nsp
  implicit none
  private
  public :: replace_init_us_2, is_vkb, plan_projectors

  type(psikern_atoms), public, protected :: atoms
  type(psikern_array), public, protected :: forms

  ! What QE last filled vkb with, and one row of the result, by which a later change shows:
  ! the stress uses vkb as room for the derivatives.
  integer, allocatable :: miller(:, :)
  real(dp), allocatable :: sites(:, :)
  real(dp) :: k(3)
  complex(dp), allocatable :: sample(:)
  logical :: planned = .false., faithful = .false.

contains

  subroutine replace_init_us_2(waves, places, wavevector, projectors, on_gpu)
    use uspp_init, only: init_us_2
    use wvfct, only: npwx
    integer, intent(in) :: waves, places(waves)
    real(dp), intent(in) :: wavevector(3)
    complex(dp), intent(out), target :: projectors(npwx, nkb)
    logical, intent(in), optional :: on_gpu
    procedure(init_us_2) :: qe_init_us_2
    call qe_init_us_2(waves, places, wavevector, projectors, on_gpu)
    if (.not. is_vkb(c_loc(projectors))) return
    miller = mill(:, places)
    sites = matmul(transpose(bg), tau(:, :nat))
    k = matmul(wavevector, at)
    if (allocated(sample)) deallocate (sample)
    if (waves > 0 .and. phases_are_current()) sample = vkb(sample_row(), :)
    planned = .false.
  end subroutine

  ! When QE extrapolates the bands into a new cell, its phases are still those of the old one.
  ! The sample does not show that if its G is normal to the strain.
  logical function phases_are_current()
    real(dp) :: shifts(3, nat)
    shifts = sites - positions()
    phases_are_current = all(abs(shifts - anint(shifts)) < 1e-13_dp)
  end function

  logical function is_vkb(address)
    type(c_ptr), intent(in) :: address
    is_vkb = allocated(vkb)
    if (is_vkb) is_vkb = size(vkb) > 0
    if (is_vkb) is_vkb = c_associated(address, address_of(vkb))
  end function

  type(c_ptr) function address_of(x)
    complex(dp), intent(in), target :: x(*)
    address_of = c_loc(x)
  end function

  integer function sample_row()
    sample_row = 1 + size(miller, 2) / 7
  end function

  ! Whether `atoms` and `forms` now stand for the first rows of vkb.
  logical function plan_projectors(on, rows) result(done)
    type(engine), intent(in) :: on
    integer, intent(in) :: rows
    complex(dp), allocatable, target, save :: values(:, :)
    type(stage), save :: room
    done = allocated(sample) .and. rows > 0
    if (done) done = rows == size(miller, 2) .and. rows <= size(vkb, 1) .and. size(sample) == size(vkb, 2)
    if (done) done = all(abs(vkb(sample_row(), :) - sample) <= 0) .and. any(abs(sample) > 0)
    if (done .and. .not. planned) then
      call read_forms(values)
      faithful = gives_sample(values(sample_row(), :))
      forms = band_operand(on, room, values, rows, rows, 1, size(values, 2))
      call psikern_atoms_destroy(atoms)
      call psikern_atoms_create(on%context, sites, ityp(:nat), nh(:nsp), miller, atoms, k=k, gamma=gamma_only, &
                                by_species=.true.)
      planned = .true.
    end if
    done = done .and. faithful
  end function

  ! The projectors of each species' first atom, without its phases. A form is (-i)^l times a real function,
  ! and psikern is twice as fast if the other part is exactly zero.
  subroutine read_forms(values)
    complex(dp), allocatable, intent(out) :: values(:, :)
    complex(dp), allocatable :: undo(:)
    integer :: s, atom, i
    allocate (values(size(miller, 2), sum(nh(:nsp))), source=(0.0_dp, 0.0_dp))
    do s = 1, nsp
      atom = findloc(ityp(:nat), s, dim=1)
      if (atom == 0) cycle
      undo = conjg(phases(atom, miller))
      do i = 1, nh(s)
        associate (form => values(:, sum(nh(:s - 1)) + i), projector => vkb(:size(undo), ofsbeta(atom) + i))
          if (mod(nhtol(i, s), 2) == 0) then
            form = real(undo * projector)
          else
            form = cmplx(0, aimag(undo * projector), dp)
          end if
        end associate
      end do
    end do
  end subroutine

  ! exp(-i (k + G).tau)
  function phases(atom, indices)
    integer, intent(in) :: atom, indices(:, :)
    complex(dp) :: phases(size(indices, 2))
    complex(dp), allocatable :: along(:)
    integer :: axis, h, low, high
    phases = 1
    do axis = 1, 3
      low = minval(indices(axis, :))
      high = maxval(indices(axis, :))
      along = [(exp(cmplx(0, -tpi * (k(axis) + h) * sites(axis, atom), dp)), h=low, high)]
      phases = phases * along(indices(axis, :) - low + 1)
    end do
  end function

  logical function gives_sample(row)
    complex(dp), intent(in) :: row(:)
    complex(dp) :: made(nkb), phase(1)
    integer :: atom, s, next
    next = 0
    do s = 1, nsp
      do atom = 1, nat
        if (ityp(atom) /= s) cycle
        phase = phases(atom, miller(:, sample_row():sample_row()))
        made(next + 1:next + nh(s)) = phase(1) * row(sum(nh(:s - 1)) + 1:sum(nh(:s)))
        next = next + nh(s)
      end do
    end do
    gives_sample = maxval(abs(made - sample)) <= 1e-11_dp * maxval(abs(sample))
  end function

end module
