! Exchange with ultrasoft and PAW atoms, in two halves, between which each pair density gains the charge
!
!   sum_amn conjg(<beta_am|phi>) <beta_an|psi> Q_amn(k - q + G).
!
! The integrals of its potential with Q then give each target a further term, sum_am |beta_am> coefficient(am).
module psikern_pw_exchange_augmentation
  use becmod, only: bec_type
  use control_flags, only: gamma_only
  use ions_base, only: ityp, nat
  use kinds, only: dp
  use psikern
  use psikern_pw_engines, only: cpu_engine, engine
  use psikern_pw_exchange_plan, only: pair_miller, pair_sphere, waves
  use us_exx, only: becxx
  use uspp, only: nkb, ofsbeta
  use uspp_param, only: nh, nhm, upf
  use wvfct, only: current_k
  implicit none
  private
  public :: projections_of, add_augmented_exchange, add_projector_terms

  ! The pair densities of as many targets are held at once as have this many coefficients, or 64 MiB.
  integer, parameter :: pair_coefficients = 2**22

contains

  ! (projector, band)
  function projections_of(given) result(values)
    type(bec_type), intent(in) :: given
    complex(dp), allocatable :: values(:, :)
    if (gamma_only) then
      values = given%r
    else
      values = given%k
    end if
  end function

  ! Adds what the bands `range` of a source point do to `out` and to `coefficients`. The targets psi are whole,
  ! `weights` are those of all the point's bands, and `factors` is the Coulomb kernel for each pair wave.
  subroutine add_augmented_exchange(basis, psi, projections, point, range, sources, source_sphere, weights, factors, &
                                    alpha, out, coefficients)
    use cell_base, only: omega
    type(waves), intent(in) :: basis
    complex(dp), intent(in) :: psi(:, :, :), projections(:, :)
    integer, intent(in) :: point, range(2)
    type(psikern_array), intent(in) :: sources
    type(psikern_sphere), intent(in), optional :: source_sphere
    real(dp), intent(in) :: weights(:), factors(:), alpha
    complex(dp), intent(inout) :: out(:, :, :), coefficients(:, :)
    type(engine), pointer :: on
    type(psikern_augmentation) :: functions
    complex(dp), allocatable, target :: listed(:, :)
    complex(dp), allocatable :: of_sources(:, :), matrices(:, :, :, :)
    complex(dp), pointer :: pairs(:, :, :)
    integer :: count, step, first, last

    on => cpu_engine()
    functions = functions_at(on, point)
    of_sources = projections_of(becxx(point))
    of_sources = of_sources(:, range(1):range(2))
    count = size(of_sources, 2)
    step = min(max(2, pair_coefficients / size(factors) / count), size(psi, 3))
    allocate (listed(size(factors), count * step))
    do first = 1, size(psi, 3), step
      last = min(first + step - 1, size(psi, 3))
      pairs(1:size(factors), 1:count, first:last) => listed
      call psikern_to_pair_densities(on%context, psi(:, :, first:last), sources, pair_sphere(), pairs, &
                                     sphere=basis%whole, source_sphere=source_sphere)
      matrices = pair_matrices(of_sources, projections(:, first:last))
      call screen(listed(:, :size(matrices, 4)))
      call add_integrals(matrices, of_sources * spread(alpha * omega * weights(range(1):range(2)), 1, nkb), &
                         coefficients(:, first:last))
      call psikern_apply_pair_potentials(on%context, pair_sphere(), pairs, sources, weights(range(1):range(2)), &
                                         out(:, :, first:last), source_sphere=source_sphere, sphere=basis%whole, &
                                         alpha=alpha, beta=1)
    end do
    call psikern_augmentation_destroy(functions)

  contains

    ! Turns pair densities into their potentials, and `matrices` into the integrals of those with Q.
    subroutine screen(densities)
      complex(dp), intent(inout) :: densities(:, :)
      real(dp), allocatable :: real_matrices(:, :, :, :)
      if (gamma_only) then
        real_matrices = real(matrices)
        call through(densities, real_matrices)
        matrices = real_matrices
      else
        call through(densities, matrices)
      end if
    end subroutine

    subroutine through(densities, of_atoms)
      complex(dp), intent(inout) :: densities(:, :)
      type(*), intent(inout), target :: of_atoms(..)
      call psikern_accumulate_augmentation(on%context, functions, of_atoms, densities, alpha=omega)
      call psikern_scale_rows(on%context, densities, factors)
      call psikern_integrate_augmentation(on%context, functions, densities, of_atoms)
    end subroutine

  end subroutine

  ! Q at k - q + G.
  type(psikern_augmentation) function functions_at(on, point) result(functions)
    use cell_base, only: at, bg
    use exx_base, only: xkq_collect
    use ions_base, only: tau
    use klist, only: xk
    use psikern_pw_augmentation, only: plan_functions
    type(engine), intent(in) :: on
    integer, intent(in) :: point
    call plan_functions(on, matmul(transpose(bg), tau(:, :nat)), pair_miller, functions, &
                        matmul(xk(:, current_k) - xkq_collect(:, point), at))
  end function

  ! (m, n, atom, pair), with the sources fastest among the pairs.
  function pair_matrices(of_sources, of_targets) result(matrices)
    complex(dp), intent(in) :: of_sources(:, :), of_targets(:, :)
    complex(dp), allocatable :: matrices(:, :, :, :)
    integer :: pair, atom, n
    allocate (matrices(nhm, nhm, nat, size(of_sources, 2) * size(of_targets, 2)), source=(0.0_dp, 0.0_dp))
    do pair = 1, size(matrices, 4)
      do atom = 1, nat
        associate (start => ofsbeta(atom), channels => nh(ityp(atom)), j => mod(pair - 1, size(of_sources, 2)) + 1, &
                   i => (pair - 1) / size(of_sources, 2) + 1)
          do n = 1, merge(channels, 0, upf(ityp(atom))%tvanp)
            matrices(:channels, n, atom, pair) = conjg(of_sources(start + 1:start + channels, j)) &
                                                 * of_targets(start + n, i)
          end do
        end associate
      end do
    end do
  end function

  subroutine add_integrals(matrices, weighted_sources, coefficients)
    complex(dp), intent(in) :: matrices(:, :, :, :), weighted_sources(:, :)
    complex(dp), intent(inout) :: coefficients(:, :)
    integer :: pair, atom
    do pair = 1, size(matrices, 4)
      do atom = 1, nat
        if (.not. upf(ityp(atom))%tvanp) cycle
        associate (first => ofsbeta(atom) + 1, last => ofsbeta(atom) + nh(ityp(atom)), channels => nh(ityp(atom)), &
                   j => mod(pair - 1, size(weighted_sources, 2)) + 1, i => (pair - 1) / size(weighted_sources, 2) + 1)
          coefficients(first:last, i) = coefficients(first:last, i) &
                                        + matmul(matrices(:channels, :channels, atom, pair), &
                                                 weighted_sources(first:last, j))
        end associate
      end do
    end do
  end subroutine

  ! hpsi += sum |beta> coefficient. Each rank brings its share of the coefficients, and all call this together.
  ! PAW's terms on one centre are QE's own.
  subroutine add_projector_terms(points, projections, coefficients, hpsi)
    use exx, only: dfftt, eps_occ, exxalfa
    use klist, only: igk_k, xk
    use mp, only: mp_sum
    use paw_exx, only: paw_newdxx
    use paw_variables, only: okpaw
    use psikern_pw_exchange_sources, only: occupations
    use uspp_init, only: init_us_2
    use wvfct, only: npwx
    integer, intent(in) :: points(:)
    complex(dp), intent(in) :: projections(:, :)
    complex(dp), intent(inout) :: coefficients(:, :), hpsi(:, :)
    type(engine), pointer :: on
    complex(dp), allocatable :: of_sources(:, :), projectors(:, :)
    real(dp), allocatable :: weights(:)
    integer :: q, j, i
    do q = 1, merge(size(points), 0, okpaw)
      of_sources = projections_of(becxx(points(q)))
      weights = -exxalfa / size(points) * occupations(points(q))
      do j = 1, size(weights)
        do i = 1, merge(size(hpsi, 2), 0, abs(weights(j)) > 0)
          call paw_newdxx(weights(j), of_sources(:, j), projections(:, i), coefficients(:, i))
        end do
      end do
    end do
    call mp_sum(coefficients, dfftt%comm)
    ! QE leaves these out, which shows in the tenth digit. For real bands its test sees an imaginary part that it
    ! then discards, and so they stay.
    if (.not. gamma_only) where (abs(coefficients) < abs(exxalfa) * eps_occ) coefficients = 0
    allocate (projectors(npwx, nkb))
    call init_us_2(size(hpsi, 1), igk_k(:, current_k), xk(:, current_k), projectors)
    on => cpu_engine()
    call psikern_gemm(on%context, 1, projectors(:size(hpsi, 1), :), coefficients, 1, hpsi)
  end subroutine

end module
