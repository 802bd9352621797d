! Symmetrisation, with a cell and rotations that differ from their transposes.
module symmetry_test
  use support
  implicit none
  ! A hexagonal cell, and a turn by 120 degrees about its third axis: on fractional and Cartesian coordinates.
  real(dp), parameter, private :: s = sqrt(0.75_dp)
  real(dp), parameter, private :: cell(3, 3) = reshape([real(dp) :: 1, 0, 0, -0.5_dp, s, 0, 0, 0, 2], [3, 3])
  integer, parameter, private :: turn(3, 3) = reshape([0, 1, 0, -1, -1, 0, 0, 0, 1], [3, 3])
  real(dp), parameter, private :: cartesian(3, 3) = &
    reshape([real(dp) :: -0.5_dp, s, 0, -s, -0.5_dp, 0, 0, 0, 1], [3, 3])

contains

  subroutine test_space_group()
    integer, parameter :: ng = 7
    integer :: rotations(3, 3, 3), miller(3, ng), g, h, k, image
    real(dp) :: translations(3, 3), spin(3, 3, 3)
    complex(dp) :: f(ng, 4), wanted(ng, 4), phase
    type(psikern_symmetry) :: symmetry
    type(placed) :: out

    ! A threefold screw axis that misses the origin.
    rotations(:, :, 1) = turn; spin(:, :, 1) = cartesian; translations(:, 1) = [0.1_dp, 0.3_dp, 1 / 3.0_dp]
    miller(:, 1) = [1, 0, 1]; miller(:, 4) = [1, 2, -1]; miller(:, ng) = 0
    do g = 2, 3
      rotations(:, :, g) = matmul(turn, rotations(:, :, g - 1))
      spin(:, :, g) = matmul(cartesian, spin(:, :, g - 1))
      translations(:, g) = matmul(turn, translations(:, g - 1)) + translations(:, 1)
      miller(:, g) = matmul(miller(:, g - 1), turn)
      miller(:, g + 3) = matmul(miller(:, g + 2), turn)
    end do
    call randomize(f)
    wanted = 0
    do h = 1, ng
      do g = 1, 3
        image = findloc([(all(miller(:, k) == matmul(miller(:, h), rotations(:, :, g))), k = 1, ng)], &
                        .true., 1)
        phase = exp(-2 * pi * imaginary * sum(miller(:, h) * translations(:, g)))
        wanted(h, :) = wanted(h, :) + phase * [f(image, 1), matmul(spin(:, :, g), f(image, 2:))] / 3
      end do
    end do
    call psikern_symmetry_create(ctx, cell, rotations, translations, miller, symmetry)
    out = put(f)
    call psikern_symmetrize(ctx, symmetry, out%a)
    call expect("symmetrize", out, [wanted])
    call psikern_symmetry_destroy(symmetry)

    call psikern_symmetry_create(ctx, transpose(cell), rotations, translations, miller, symmetry, &
                                 stat=stat, errmsg=errmsg)
    call refused("rotations(:, :, 1) is not an isometry of cell")
    call psikern_symmetry_create(ctx, cell, rotations, translations, miller(:, [1, 2, 3, 2]), symmetry, &
                                 stat=stat, errmsg=errmsg)
    call refused("miller(:, 4) repeats miller(:, 2): both are (0, -1, 1)")
    rotations(1, 2, 3) = 2**30
    call psikern_symmetry_create(ctx, cell, rotations, translations, miller, symmetry, &
                                 stat=stat, errmsg=errmsg)
    call refused("rotations(1, 2, 3) is 1073741824")

    ! Time reversal alone makes the two spins alike.
    rotations = spread(matmul(turn, matmul(turn, turn)), 3, 3)
    call psikern_symmetry_create(ctx, cell, rotations(:, :, :2), 0 * translations(:, :2), miller, symmetry, &
                                 time_reversal=[.false., .true.])
    out = put(f(:, :2))
    call psikern_symmetrize(ctx, symmetry, out%a, PSIKERN_SPIN_BASIS_UP_DOWN)
    call expect("symmetrize with time reversal", out, [f(:, 1) + f(:, 2), f(:, 1) + f(:, 2)] / 2)
    call psikern_symmetry_destroy(symmetry)
  end subroutine

  subroutine test_tables()
    integer, parameter :: indices(3, 2) = reshape([7, 1, 4, 2, 6, 3], [3, 2]), multiplicities(2) = [1, 2]
    complex(dp) :: x(7, 4), phases(3, 2), wanted(7, 4), mean(4)
    real(dp) :: spin(3, 3, 3)
    type(placed) :: pindices, pmultiplicities, pphases, out(4)
    integer :: c, j

    call randomize(x); call randomize(phases); call randomize(spin)
    pindices = put(indices); pmultiplicities = put(multiplicities); pphases = put(phases)
    wanted = x
    do c = 1, 2
      wanted(indices(:, c), 1) = sum(x(indices(:, c), 1)) / 3
    end do
    out(1) = put(x(:, 1))
    call psikern_symmetrize_classes(ctx, pindices%a, out(1)%a)
    call expect("symmetrize_classes", out(1), wanted(:, 1))

    do c = 1, 2
      mean = 0
      do j = 1, 3
        mean = mean + phases(j, c) * [x(indices(j, c), 1), matmul(spin(:, :, j), x(indices(j, c), 2:))]
      end do
      mean = mean / (3 * multiplicities(c))
      do j = 1, 3
        wanted(indices(j, c), :) = conjg(phases(j, c)) * [mean(1), matmul(mean(2:), spin(:, :, j))]
      end do
    end do
    out(1) = put(x(:, 1))
    call psikern_symmetrize_classes_phased(ctx, pindices%a, pmultiplicities%a, pphases%a, out(1)%a)
    call expect("symmetrize_classes_phased", out(1), wanted(:, 1))
    out = [(put(x(:, j)), j = 1, 4)]
    call psikern_symmetrize_classes_spinor(ctx, pindices%a, pmultiplicities%a, pphases%a, view(put(spin)), &
                                           out(1)%a, out(2)%a, out(3)%a, out(4)%a)
    do j = 1, 4
      call expect("symmetrize_classes_spinor", out(j), wanted(:, j))
    end do
  end subroutine
end module
