! QE's making of new sources for exchange. It stays QE's own, but for its transforms and a table.
module psikern_pw_exchange_setup
  use fft_types, only: fft_type_descriptor
  use kinds, only: dp
  use psikern_pw_exchange_plan, only: forget_plans
  use psikern_pw_exchange_sources, only: forget_sources, sources_in_place, wave_to_slab
  use psikern_pw_settings, only: checking, skipped
  use psikern_pw_sites, only: same
  use psikern_pw_tally, only: compare
  implicit none
  private
  public :: replace_exxinit, replace_invfft_y_in_exx, replace_exx_set_symm_in_exx

  logical :: making_sources = .false.

contains

  ! If QE has changed the cell or the k-points, it calls this before it next applies exchange.
  subroutine replace_exxinit(localised, projected_bands)
    use mp_exx, only: negrp
    logical, intent(in) :: localised
    integer, intent(in), optional :: projected_bands
    interface
      subroutine qe_exxinit(localised, projected_bands)
        logical, intent(in) :: localised
        integer, intent(in), optional :: projected_bands
      end subroutine
    end interface
    call forget_sources()
    call forget_plans()
    making_sources = negrp == 1
    if (skipped("vexx")) making_sources = .false.
    call qe_exxinit(localised, projected_bands)
    making_sources = .false.
  end subroutine

  subroutine replace_invfft_y_in_exx(what, field, grid, count)
    use fft_interfaces, only: invfft
    character(*), intent(in) :: what
    complex(dp), intent(inout) :: field(:)
    type(fft_type_descriptor), intent(in) :: grid
    integer, intent(in), optional :: count
    complex(dp), allocatable :: expected(:)
    logical :: ours
    ours = making_sources .and. what == "Wave" .and. .not. present(count)
    if (ours) ours = sources_in_place()
    if (.not. ours) then
      call invfft(what, field, grid, count)
      return
    end if
    if (checking) then
      expected = field
      call invfft(what, expected, grid)
    end if
    call wave_to_slab(field)
    if (checking) call compare("vexx", spread(field, 2, 1), spread(expected, 2, 1), grid%comm)
  end subroutine

  ! The image of each point under each symmetry, which QE would work out again for each set of sources.
  subroutine replace_exx_set_symm_in_exx(n1, n2, n3, padded1, padded2, padded3)
    use exx_base, only: exx_set_symm, rir
    use symm_base, only: ft, nsym, s
    integer, intent(in) :: n1, n2, n3, padded1, padded2, padded3
    real(dp), allocatable, save :: made_for(:, :)
    real(dp), allocatable :: wanted(:, :)
    wanted = spread([real(dp) :: n1, n2, n3, padded1, padded2, padded3, s(:, :, :nsym), ft(:, :nsym)], 2, 1)
    if (making_sources .and. allocated(rir)) then
      if (same(made_for, wanted)) return
    end if
    call exx_set_symm(n1, n2, n3, padded1, padded2, padded3)
    made_for = wanted
  end subroutine

end module
