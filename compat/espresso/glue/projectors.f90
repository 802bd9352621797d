! The products with vkb in calbec, add_vuspsi and s_psi. Only their calls of the BLAS are taken, so that spin,
! the matrices of the atoms and the sums over ranks all stay QE's.
module psikern_pw_projectors
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc, c_ptr
  use control_flags, only: gamma_only
  use gvect, only: gstart
  use kinds, only: dp
  use mp, only: mp_get_comm_self
  use psikern
  use psikern_pw_engines, only: band_engine, cpu_engine, engine
  use psikern_pw_projector_plan, only: atoms, forms, is_vkb, plan_projectors
  use psikern_pw_settings, only: checking, skipped
  use psikern_pw_staging, only: band_operand, fetch, real_operand, stage
  use psikern_pw_tally, only: compare, reason_length, taken
  use uspp, only: nkb, vkb
  implicit none
  private
  public :: replace_zgemm_in_becmod_and_add_vuspsi_and_s_psi, replace_dgemm_in_becmod_and_add_vuspsi_and_s_psi

  type(stage) :: band_room, projection_room

contains

  ! c = beta c + alpha op(a) b
  subroutine replace_zgemm_in_becmod_and_add_vuspsi_and_s_psi(op, op_b, m, n, k, alpha, a, lda, b, ldb, &
      beta, c, ldc)
    character, intent(in) :: op, op_b
    integer, intent(in) :: m, n, k, lda, ldb, ldc
    complex(dp), intent(in) :: alpha, beta
    complex(dp), intent(in), target :: a(lda, *), b(ldb, n)
    complex(dp), intent(inout), target :: c(ldc, n)
    type(engine), pointer :: on
    type(psikern_array) :: from, to
    complex(dp), allocatable :: expected(:, :)

    on => null()
    if (.not. gamma_only .and. scan(op, "NC") > 0 .and. op_b == "N" .and. n > 0) &
      on => engine_for(c_loc(a), lda, merge(m, k, op == "N"), merge(k, m, op == "N"), n)
    if (.not. associated(on)) then
      call zgemm(op, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
      return
    end if
    if (checking) then
      expected = c
      call zgemm(op, op_b, m, n, k, alpha, a, lda, b, ldb, beta, expected, ldc)
    end if
    from = band_operand(on, band_room, b, ldb, k, 1, n)
    to = band_operand(on, projection_room, c, ldc, m, 1, n)
    if (op == "N") then
      call psikern_expand(on%context, atoms, forms, from, to, alpha=alpha, beta=beta)
    else
      call psikern_project(on%context, atoms, forms, from, to, alpha=alpha, beta=beta)
    end if
    call fetch(on, projection_room, c)
    if (checking) call compare("projectors", c(:m, :), expected(:m, :), mp_get_comm_self(), &
                               largest_term=maxval(abs(vkb(:, 1))) * maxval(abs(b(:k, :))))
  end subroutine

  ! At the gamma point, QE takes a complex band as a real one of twice the length.
  subroutine replace_dgemm_in_becmod_and_add_vuspsi_and_s_psi(op, op_b, m, n, k, alpha, a, lda, b, ldb, &
      beta, c, ldc)
    character, intent(in) :: op, op_b
    integer, intent(in) :: m, n, k, lda, ldb, ldc
    real(dp), intent(in) :: alpha, beta
    real(dp), intent(in), target :: a(lda, *), b(ldb, n)
    real(dp), intent(inout), target :: c(ldc, n)
    type(engine), pointer :: on
    type(psikern_array) :: from, to
    complex(dp), pointer, contiguous :: bands(:)
    real(dp), allocatable :: expected(:, :)

    on => null()
    if (gamma_only .and. op_b == "N" .and. n > 0 .and. merge(ldb, ldc, op == "N") == nkb) &
      on => engine_for(c_loc(a), lda / 2, merge(m, k, op == "N") / 2, merge(k, m, op == "N"), n)
    if (.not. associated(on)) then
      call dgemm(op, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
      return
    end if
    if (checking) then
      expected = c
      call dgemm(op, op_b, m, n, k, alpha, a, lda, b, ldb, beta, expected, ldc)
    end if
    if (op == "N") then
      call c_f_pointer(c_loc(c), bands, [size(c, kind=8) / 2])
      from = real_operand(on, projection_room, b, [nkb, n])
      to = band_operand(on, band_room, bands, ldc / 2, m / 2, 1, n)
      call psikern_expand(on%context, atoms, forms, from, to, alpha=alpha, beta=beta)
      call fetch(on, band_room, c)
    else
      call c_f_pointer(c_loc(b), bands, [size(b, kind=8) / 2])
      from = band_operand(on, band_room, bands, ldb / 2, k / 2, 1, n)
      to = real_operand(on, projection_room, c, [nkb, n])
      ! psikern counts each G twice, for -G too, but G = 0 once.
      call psikern_project(on%context, atoms, forms, from, to, alpha=alpha / 2, beta=beta)
      call fetch(on, projection_room, c)
      if (gstart == 2) call dger(m, n, alpha / 2, a, lda, b, ldb, c, ldc)
    end if
    if (checking) call compare("projectors", c(:m, :), expected(:m, :), mp_get_comm_self(), &
                               largest_term=maxval(abs(vkb(:, 1))) * maxval(abs(b(:k, :))))
  end subroutine

  ! Null unless psikern serves a product with this matrix. Each rank decides for itself.
  function engine_for(matrix, leading, rows, columns, bands) result(on)
    type(c_ptr), intent(in) :: matrix
    integer, intent(in) :: leading, rows, columns, bands
    type(engine), pointer :: on
    ! With fewer, copying the bands to a GPU takes longer than the CPU needs for the product.
    integer, parameter :: fewest_on_gpu = 200
    character(reason_length) :: obstacle
    on => null()
    if (.not. is_vkb(matrix)) return
    if (leading /= size(vkb, 1) .or. columns /= nkb) return
    if (nkb < fewest_on_gpu) then
      on => cpu_engine()
    else
      on => band_engine()
    end if
    obstacle = ""
    if (.not. (on%on_gpu .or. beats_blas(bands))) then
      obstacle = "the BLAS is as fast for so few on each atom"
    else if (.not. skipped("projectors")) then
      if (.not. plan_projectors(on, rows)) obstacle = "QE has changed them, as it does for the stress"
    end if
    if (.not. taken("projectors", obstacle)) on => null()
  end function

  ! The costs of a band, in units of the BLAS's for one real projection; fitted to OpenBLAS with AVX-512.
  ! psikern halves the arithmetic and does not read vkb, but multiplies the band by each atom's phases.
  logical function beats_blas(bands)
    use ions_base, only: nat
    integer, intent(in) :: bands
    real :: arithmetic
    arithmetic = nkb * merge(1, 2, gamma_only)
    beats_blas = nkb >= 32 .and. &
                 30 + nat * (5 + 15.0 / bands) + 0.45 * arithmetic < arithmetic + nkb * 12.0 / bands
  end function

end module
