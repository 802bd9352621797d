! Mistakes are refused, in Fortran's terms, and nothing is written.
module refusal_test
  use support
  implicit none

contains

  subroutine test_refused_arguments()
    type :: odd
      complex(dp) :: z
      real(dp) :: w
    end type
    type(odd), target :: odds(3)
    real(dp), target :: x(2, 3), old(2, 3), y(3, 2), total
    type(c_ptr) :: address
    type(psikern_array) :: unset, array
    type(psikern_context) :: no_context
    type(psikern_permutation) :: plan

    call randomize(x); call randomize(y); call randomize(odds%z)
    old = x
    errmsg = "as it was"
    call psikern_scale(cpu, x, 1, stat, errmsg)
    call check("success", stat == PSIKERN_SUCCESS .and. errmsg == "as it was")
    call psikern_scale(no_context, x, 2, stat, errmsg)
    call refused("psikern_scale: context is null")
    call psikern_scale(cpu, x, [1, 2], stat, errmsg)
    call refused("psikern_scale: factor must be one integer, real or complex number")
    call psikern_scale(cpu, x, .true., stat, errmsg)
    call refused("factor must be one")
    call psikern_scale(cpu, x, imaginary, stat, errmsg)
    call refused("x has type real(real64)")
    call psikern_clamp_min_max(cpu, x, imaginary, 2, y(:2, 1), stat, errmsg)
    call refused("lower has an imaginary part")
    call psikern_axpy(cpu, 1, real(x, sp), x, stat, errmsg)
    call refused("real(real32)")
    call psikern_axpy(cpu, 1, y, x, stat, errmsg)
    call refused("x has shape (3, 2), but y has (2, 3)")
    call psikern_sum_to_host(cpu, imaginary, total, stat, errmsg)
    call refused("result is real, but x is complex")
    call psikern_norm_to_host(cpu, x, y, stat, errmsg)
    call refused("result must be one real or complex variable")
    call psikern_norm_to_host(cpu, psikern_conjugated(odds%z), total, stat, errmsg)
    call refused("x has a stride that is not a whole number of elements")
    call psikern_norm_to_host(cpu, odds, total, stat, errmsg)
    call refused("x has elements of a size other than")
    address = c_loc(x)
    call psikern_scale(cpu, address, 2, stat, errmsg)
    call refused("x is a bare type(c_ptr)")
    call psikern_scale(cpu, unset, 2, stat, errmsg)
    call refused("x is a psikern_array that describes nothing")
    array = psikern_make_array(address, PSIKERN_FLOAT64, [2, 3], [1])
    call psikern_scale(cpu, array, 2, stat, errmsg)
    call refused("x was given extents or strides that are not")
    array = psikern_make_array(address, PSIKERN_FLOAT64, shape(total))
    call psikern_scale(cpu, x, array, stat, errmsg)
    call refused("factor must be an ordinary Fortran value")
    call psikern_sum_to_host(cpu, y, array, stat, errmsg)
    call refused("result must be an ordinary Fortran value")
    call psikern_allocate(cpu, 8.0, address, stat, errmsg)
    call refused("bytes must be integer")

    call psikern_gemm(cpu, 1, y, y, 0, x, "X", stat=stat, errmsg=errmsg)
    call refused("transa is X, expected N, T or C")
    call psikern_gemm(cpu, 1, old, y, 0, x, transb="T", stat=stat, errmsg=errmsg)
    call refused("b has extent 2 in dimension 2, expected 3")
    call psikern_permute(cpu, y, [0, 1], x, stat=stat, errmsg=errmsg)
    call refused("axes is (0, 1), which is no permutation")
    call psikern_permutation_create(y, [2, 1], x, plan)
    call psikern_permute_planned(cpu, plan, y(3:1:-1, :), x, stat=stat, errmsg=errmsg)
    call refused("x differs from the plan's in its strides")
    call psikern_permute_planned(cpu, plan, y, x(:, :2), stat=stat, errmsg=errmsg)
    call refused("out differs from the plan's, which has shape (2, 3)")
    call psikern_permute_planned(cpu, plan, real(y, sp), x, stat=stat, errmsg=errmsg)
    call refused("x differs from the plan's in its type")
    call psikern_permutation_destroy(plan)
    call psikern_permute_planned(cpu, plan, y, x, stat=stat, errmsg=errmsg)
    call refused("permutation is null")
    call expect("nothing was written", [x], [old])
  end subroutine

  subroutine test_restated_messages()
    integer, parameter :: miller(3, 2) = reshape([1, 2, 0, 5, 2, 0], [3, 2])
    complex(dp), target :: psi(2, 3), other(5, 3), field(4, 5, 6, 2)
    real(dp) :: values(3), rho(4, 5, 7)
    type(psikern_array) :: repeated
    type(psikern_context) :: unmade
    type(psikern_index_map) :: map
    type(psikern_grid) :: grid
    type(psikern_sphere) :: sphere

    psi = 0; other = 0; field = 0; values = 0; rho = 0
    call psikern_band_dot(cpu, psi, other, values, stat=stat, errmsg=errmsg)
    call refused("y has shape (5, 3), but x has (2, 3)")
    call psikern_band_norm(cpu, psi, values, 0, stat, errmsg)
    call refused("gamma_origin is 0, expected a position from 1")
    call psikern_band_norm(cpu, psi, values, 3, stat, errmsg)
    call refused("gamma_origin is 3, but psi has 2 plane waves")
    call psikern_accumulate_grid_density(cpu, field, 1, rho, stat=stat, errmsg=errmsg)
    call refused("psi has the grid (4, 5, 6), but rho has (4, 5, 7)")
    call psikern_index_map_create(cpu, [1, 0], 4, map, stat, errmsg)
    call refused("indices(2) is 0, expected 1 to 4")

    call psikern_get_diagonals(cpu, field, rho, stat, errmsg)
    call refused("diagonals has shape (4, 5, 7), but the diagonal of matrices has (4, 6, 2)")
    call psikern_scale_rows(cpu, psi, values, stat, errmsg)
    call refused("factors has extent 3 in dimension 1, expected 2 (the rows of matrix)")
    call psikern_norm_to_host(cpu, [1_int64], values(1), stat, errmsg)
    call refused("x has type integer(int64), expected real(real32) or real(real64) or complex(real32)")
    call psikern_context_create_cpu(unmade, isa=99, stat=stat, errmsg=errmsg)
    call refused("psikern_context_create_cpu: isa has the unknown value 99")

    call psikern_grid_create(cpu, [4, 5], grid, stat=stat, errmsg=errmsg)
    call refused("extents has 2 entries, expected 3")
    call psikern_grid_create(cpu, [4, 5, 0], grid, stat=stat, errmsg=errmsg)
    call refused("extents(3) is 0")
    call psikern_grid_create(cpu, [4, 5, 6], grid, miller_bound=[1, -1, 1], stat=stat, errmsg=errmsg)
    call refused(": miller_bound(2) is -1")
    call psikern_grid_create(cpu, [4, 5, 6], grid)
    call psikern_sphere_create(grid, transpose(miller), sphere, stat=stat, errmsg=errmsg)
    call refused("miller has extent 2 in dimension 1, expected 3")
    call psikern_sphere_create(grid, miller, sphere, stat=stat, errmsg=errmsg)
    call refused("column 1 (1, 2, 0) and column 2 (5, 2, 0)")
    call psikern_sphere_create(grid, min(miller, 2), sphere)
    call psikern_accumulate_density(cpu, sphere, other, values, rho(:, :, :6), stat, errmsg)
    call refused("psi has extent 5 in dimension 1, expected 2")
    call psikern_accumulate_density(cpu, sphere, psi, values, rho, stat, errmsg)
    call refused("rho has extent 7 in dimension 3, expected 6")
    call psikern_to_grid(cpu, sphere, psi, field, stat, errmsg)
    call refused("field has extent 2 in dimension 4, expected 3")
    ! A field's first three dimensions keep their order, in a list of extents too.
    repeated = psikern_make_array(c_loc(field), PSIKERN_COMPLEX128, [4, 5, 6, 3], [1, 4, 20, 0])
    call psikern_to_grid(cpu, sphere, psi, repeated, stat, errmsg)
    call refused("field overlaps itself: extents (4, 5, 6, 3), strides (1, 4, 20, 0)")
    call psikern_sphere_destroy(sphere)
    call psikern_grid_destroy(grid)
  end subroutine
end module
