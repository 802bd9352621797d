! The ACE operator for real bands, vpsi -= xi <xi|psi>. The projections are real, so half of the arithmetic of
! a complex product can go.
module psikern_pw_compressed_exchange
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc
  use exx, only: domat, xi
  use kinds, only: dp
  use mp_bands, only: intra_bgrp_comm
  use psikern_pw_settings, only: checking
  use psikern_pw_tally, only: compare, reason_length, taken
  use wvfct, only: current_k
  implicit none
  private
  public :: replace_vexxace_gamma_in_h_psi

contains

  subroutine replace_vexxace_gamma_in_h_psi(count, bands, psi, energy, vpsi)
    use exx, only: vexxace_gamma
    integer, intent(in) :: count, bands
    complex(dp), intent(in), target :: psi(count, bands)
    real(dp), intent(inout) :: energy
    complex(dp), intent(inout), optional, target :: vpsi(count, bands)
    complex(dp), allocatable :: expected(:, :)
    character(reason_length) :: obstacle

    obstacle = ""
    if (domat .or. .not. present(vpsi)) obstacle = "its energy is wanted"
    if (.not. taken("vexxace", obstacle)) then
      call vexxace_gamma(count, bands, psi, energy, vpsi)
      return
    end if
    if (checking) then
      expected = vpsi
      call vexxace_gamma(count, bands, psi, energy, expected)
    end if
    call start_clock("vexxace")
    call subtract(xi(:, :, current_k), psi, vpsi)
    call stop_clock("vexxace")
    if (checking) call compare("vexxace", vpsi, expected, intra_bgrp_comm)
  end subroutine

  subroutine subtract(vectors, psi, vpsi)
    use gvect, only: gstart
    use mp, only: mp_sum
    complex(dp), intent(in), target, contiguous :: vectors(:, :), psi(:, :)
    complex(dp), intent(inout), target, contiguous :: vpsi(:, :)
    external :: dgemm
    real(dp), pointer, contiguous :: x(:, :), p(:, :), v(:, :)
    real(dp), allocatable :: overlaps(:, :)
    integer :: rows, n, bands, band
    rows = 2 * size(psi, 1)
    n = size(vectors, 2)
    bands = size(psi, 2)
    call c_f_pointer(c_loc(vectors), x, [rows, n])
    call c_f_pointer(c_loc(psi), p, [rows, bands])
    call c_f_pointer(c_loc(vpsi), v, [rows, bands])
    allocate (overlaps(n, bands))
    ! Each G stands for -G too, except G = 0.
    call dgemm("T", "N", n, bands, rows, 2.0_dp, x, rows, p, rows, 0.0_dp, overlaps, n)
    do band = 1, merge(bands, 0, gstart == 2)
      overlaps(:, band) = overlaps(:, band) - x(1, :) * p(1, band)
    end do
    call mp_sum(overlaps, intra_bgrp_comm)
    call dgemm("N", "N", rows, bands, n, -1.0_dp, x, rows, overlaps, n, 1.0_dp, v, rows)
  end subroutine

end module
