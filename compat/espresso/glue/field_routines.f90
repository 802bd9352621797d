! QE's transforms of densities and potentials, and the gradient and divergence of a GGA.
!
! Spin components never share a transform, whose rounding would pass from one to the other. With an empty channel
! |m| must equal n to the last bit: QE drops the gradient term of correlation wherever |m| > n.
module psikern_pw_field_routines
  use cell_base, only: tpiba
  use fft_types, only: fft_type_descriptor
  use kinds, only: dp
  use psikern_pw_real_transforms, only: to_coefficients, to_fields, transform_obstacle
  use psikern_pw_settings, only: checking
  use psikern_pw_tally, only: compare, reason_length, taken
  implicit none
  private
  public :: replace_rho_g2r_1spin, replace_rho_g2r_nspin, replace_rho_r2g_1spin, replace_rho_r2g_nspin, &
            replace_fft_gradient_g2r, replace_fft_graddot, replace_fft_interpolate_real

  complex(dp), parameter :: imaginary_unit = (0, 1)

  interface
    subroutine qe_rho_g2r_1spin(grid, coefficients, field)
      import
      type(fft_type_descriptor) :: grid
      complex(dp) :: coefficients(:)
      real(dp) :: field(:)
    end subroutine
    subroutine qe_rho_g2r_nspin(grid, coefficients, fields)
      import
      type(fft_type_descriptor) :: grid
      complex(dp) :: coefficients(:, :)
      real(dp) :: fields(:, :)
    end subroutine
    subroutine qe_rho_r2g_1spin(grid, field, coefficients, addend, first)
      import
      type(fft_type_descriptor) :: grid
      real(dp) :: field(:)
      complex(dp) :: coefficients(:, :)
      real(dp), optional :: addend(:)
      integer, optional :: first
    end subroutine
    subroutine qe_rho_r2g_nspin(grid, fields, coefficients, addend, first)
      import
      type(fft_type_descriptor) :: grid
      real(dp) :: fields(:, :)
      complex(dp) :: coefficients(:, :)
      real(dp), optional :: addend(:)
      integer, optional :: first
    end subroutine
    subroutine qe_fft_interpolate_real(from, field, to, interpolated)
      import
      type(fft_type_descriptor) :: from, to
      real(dp) :: field(:), interpolated(:)
    end subroutine
  end interface

contains

  ! Whether psikern transforms a list of this many coefficients.
  logical function ours(grid, listed)
    type(fft_type_descriptor), intent(in) :: grid
    integer, intent(in) :: listed
    character(reason_length) :: obstacle
    obstacle = transform_obstacle(grid)
    if (obstacle == "" .and. listed < grid%ngm) obstacle = "only some coefficients are wanted"
    ours = taken("fft", obstacle)
  end function

  subroutine replace_rho_g2r_1spin(grid, coefficients, field)
    type(fft_type_descriptor), intent(in) :: grid
    complex(dp), intent(in), target :: coefficients(:)
    real(dp), intent(out), target :: field(:)
    complex(dp), pointer :: one_list(:, :)
    real(dp), pointer :: one_field(:, :)
    real(dp), allocatable :: expected(:, :)
    if (.not. ours(grid, size(coefficients))) then
      call qe_rho_g2r_1spin(grid, coefficients, field)
      return
    end if
    one_list(1:size(coefficients), 1:1) => coefficients
    one_field(1:grid%nnr, 1:1) => field
    call to_fields(grid, one_list, one_field)
    if (.not. checking) return
    allocate (expected(grid%nnr, 1))
    call qe_rho_g2r_1spin(grid, coefficients, expected(:, 1))
    call compare("fft", one_field, expected, grid%comm)
  end subroutine

  subroutine replace_rho_g2r_nspin(grid, coefficients, fields)
    type(fft_type_descriptor), intent(in) :: grid
    complex(dp), intent(in) :: coefficients(:, :)
    real(dp), intent(out) :: fields(:, :)
    real(dp), allocatable :: expected(:, :)
    integer :: c
    if (.not. ours(grid, size(coefficients, 1))) then
      call qe_rho_g2r_nspin(grid, coefficients, fields)
      return
    end if
    do c = 1, size(coefficients, 2)
      call to_fields(grid, coefficients(:, c:c), fields(:, c:c))
    end do
    if (.not. checking) return
    allocate (expected(grid%nnr, size(coefficients, 2)))
    call qe_rho_g2r_nspin(grid, coefficients, expected)
    call compare("fft", fields(:grid%nnr, :size(expected, 2)), expected, grid%comm)
  end subroutine

  ! `addend` is added to the field. `first` is the first coefficient that is wanted.
  subroutine replace_rho_r2g_1spin(grid, field, coefficients, addend, first)
    type(fft_type_descriptor), intent(in) :: grid
    real(dp), intent(in), target :: field(:)
    complex(dp), intent(out) :: coefficients(:, :)
    real(dp), intent(in), optional :: addend(:)
    integer, intent(in), optional :: first
    real(dp), pointer :: one_field(:, :)
    complex(dp), allocatable :: expected(:, :)
    if (.not. ours(grid, merge(0, size(coefficients, 1), present(first)))) then
      call qe_rho_r2g_1spin(grid, field, coefficients, addend, first)
      return
    end if
    one_field(1:grid%nnr, 1:1) => field
    call sum_to_coefficients(grid, one_field, addend, coefficients(:, :1))
    if (.not. checking) return
    allocate (expected(size(coefficients, 1), 1))
    call qe_rho_r2g_1spin(grid, field, expected, addend)
    call compare("fft", coefficients(:, :1), expected, grid%comm)
  end subroutine

  subroutine replace_rho_r2g_nspin(grid, fields, coefficients, addend, first)
    type(fft_type_descriptor), intent(in) :: grid
    real(dp), intent(in) :: fields(:, :)
    complex(dp), intent(out) :: coefficients(:, :)
    real(dp), intent(in), optional :: addend(:)
    integer, intent(in), optional :: first
    complex(dp), allocatable :: expected(:, :)
    if (.not. ours(grid, merge(0, size(coefficients, 1), present(first)))) then
      call qe_rho_r2g_nspin(grid, fields, coefficients, addend, first)
      return
    end if
    coefficients(grid%ngm + 1:, :) = 0
    call sum_to_coefficients(grid, fields, addend, coefficients(:grid%ngm, :size(fields, 2)))
    if (.not. checking) return
    allocate (expected(size(coefficients, 1), size(fields, 2)))
    call qe_rho_r2g_nspin(grid, fields, expected, addend)
    call compare("fft", coefficients(:, :size(fields, 2)), expected, grid%comm)
  end subroutine

  subroutine sum_to_coefficients(grid, fields, addend, coefficients)
    type(fft_type_descriptor), intent(in) :: grid
    real(dp), intent(in) :: fields(:, :)
    real(dp), intent(in), optional :: addend(:)
    complex(dp), intent(out) :: coefficients(:, :)
    integer :: c
    do c = 1, size(fields, 2)
      if (present(addend)) then
        call to_coefficients(grid, fields(:grid%nnr, c:c) + reshape(addend, [grid%nnr, 1]), coefficients(:, c:c))
      else
        call to_coefficients(grid, fields(:, c:c), coefficients(:, c:c))
      end if
    end do
  end subroutine

  ! g is in units of 2 pi / alat.
  subroutine replace_fft_gradient_g2r(grid, coefficients, g, gradient)
    type(fft_type_descriptor), intent(in) :: grid
    complex(dp), intent(in) :: coefficients(grid%ngm)
    real(dp), intent(in) :: g(3, grid%ngm)
    real(dp), intent(out), target :: gradient(3, grid%nnr)
    external :: qe_fft_gradient_g2r
    complex(dp), allocatable :: derivatives(:, :)
    real(dp), allocatable :: fields(:, :), expected(:, :)
    integer :: c
    if (.not. ours(grid, grid%ngm)) then
      call qe_fft_gradient_g2r(grid, coefficients, g, gradient)
      return
    end if
    allocate (derivatives(grid%ngm, 3), fields(grid%nnr, 3))
    do c = 1, 3
      derivatives(:, c) = imaginary_unit * coefficients * (tpiba * g(c, :))
    end do
    call to_fields(grid, derivatives, fields)
    gradient = transpose(fields)
    if (.not. checking) return
    allocate (expected, mold=gradient)
    call qe_fft_gradient_g2r(grid, coefficients, g, expected)
    call compare("fft", gradient, expected, grid%comm)
  end subroutine

  subroutine replace_fft_graddot(grid, vectors, g, divergence)
    type(fft_type_descriptor), intent(in) :: grid
    real(dp), intent(in) :: vectors(3, grid%nnr), g(3, grid%ngm)
    real(dp), intent(out) :: divergence(grid%nnr, 1)
    external :: qe_fft_graddot
    complex(dp), allocatable :: parts(:, :)
    real(dp), allocatable :: expected(:, :)
    if (.not. ours(grid, grid%ngm)) then
      call qe_fft_graddot(grid, vectors, g, divergence)
      return
    end if
    allocate (parts(grid%ngm, 3))
    call to_coefficients(grid, transpose(vectors), parts)
    parts(:, 1) = imaginary_unit * tpiba * sum(transpose(g) * parts, dim=2)
    call to_fields(grid, parts(:, :1), divergence)
    if (.not. checking) return
    allocate (expected, mold=divergence)
    call qe_fft_graddot(grid, vectors, g, expected)
    call compare("fft", divergence, expected, grid%comm)
  end subroutine

  ! The shorter of the two grids' lists of plane waves is the start of the longer.
  subroutine replace_fft_interpolate_real(from, field, to, interpolated)
    type(fft_type_descriptor), intent(in) :: from, to
    real(dp), intent(in), target :: field(:)
    real(dp), intent(out), target :: interpolated(:)
    real(dp), pointer :: given(:, :), made(:, :)
    complex(dp), allocatable :: coefficients(:, :)
    real(dp), allocatable :: expected(:, :)
    logical :: mine
    mine = from%grid_id /= to%grid_id
    if (mine) mine = taken("fft", max(transform_obstacle(from), transform_obstacle(to)))
    if (.not. mine) then
      call qe_fft_interpolate_real(from, field, to, interpolated)
      return
    end if
    ! QE may give one array for both.
    if (checking) then
      allocate (expected(to%nnr, 1))
      call qe_fft_interpolate_real(from, field, to, expected(:, 1))
    end if
    given(1:from%nnr, 1:1) => field
    made(1:to%nnr, 1:1) => interpolated
    allocate (coefficients(max(from%ngm, to%ngm), 1))
    call to_coefficients(from, given, coefficients)
    call to_fields(to, coefficients, made)
    if (checking) call compare("fft", made, expected, to%comm)
  end subroutine

end module
