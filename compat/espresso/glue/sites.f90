! Where the atoms are.
module psikern_pw_sites
  use kinds, only: dp
  implicit none
  private
  public :: positions, same

  interface same
    module procedure same_reals, same_integers
  end interface

contains

  ! In units of the lattice vectors. They are read from QE's phases exp(-i b.tau), not from its positions,
  ! because QE's own routines use the phases, and it updates the two at different moments.
  function positions()
    use constants, only: tpi
    use gvect, only: eigts1, eigts2, eigts3
    use ions_base, only: nat
    real(dp) :: positions(3, nat)
    complex(dp) :: phases(3, nat)
    phases(1, :) = eigts1(1, :nat)
    phases(2, :) = eigts2(1, :nat)
    phases(3, :) = eigts3(1, :nat)
    positions = -atan2(aimag(phases), real(phases)) / tpi
  end function

  logical function same_reals(kept, now) result(equal)
    real(dp), intent(in), allocatable :: kept(:, :)
    real(dp), intent(in) :: now(:, :)
    equal = allocated(kept)
    if (equal) equal = all(shape(kept) == shape(now))
    if (equal) equal = all(abs(kept - now) <= 0)
  end function

  logical function same_integers(kept, now) result(equal)
    integer, intent(in), allocatable :: kept(:, :)
    integer, intent(in) :: now(:, :)
    equal = allocated(kept)
    if (equal) equal = all(shape(kept) == shape(now))
    if (equal) equal = all(kept == now)
  end function

end module
