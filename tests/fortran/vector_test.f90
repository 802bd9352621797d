! Elementwise operations, reductions, products, permutations and indexed sums, against Fortran's own.
module vector_test
  use support
  implicit none
  complex(dp), parameter, private :: alpha = (0.5_dp, -2)

contains

  subroutine test_elementwise()
    complex(dp) :: x(3, 5), y(3, 5), stack(3, 4, 2, 5), diagonals(3, 2, 5)
    real(dp) :: rows(3), columns(5)
    type(placed) :: px, py, out
    integer :: i

    call randomize(x); call randomize(y); call randomize(rows); call randomize(columns)
    px = put(x); py = put(y); out = put(y)
    call psikern_fill(ctx, out%a, alpha)
    call expect("fill", out, [(alpha, i = 1, 15)])
    call psikern_copy(ctx, psikern_conjugated(px%a), out%a)
    call expect("copy", out, [conjg(x)])
    call psikern_scale(ctx, out%a, alpha)
    call expect("scale", out, [alpha * conjg(x)])
    out = put(x)
    call psikern_scale_rows(ctx, out%a, view(put(rows)))
    call expect("scale_rows", out, [x * spread(rows, 2, 5)])
    out = put(x)
    call psikern_scale_columns(ctx, out%a, view(put(columns)))
    call expect("scale_columns", out, [x * spread(columns, 1, 3)])
    call psikern_multiply(ctx, px%a, py%a, out%a)
    call expect("multiply", out, [x * y])
    call psikern_divide(ctx, px%a, py%a, out%a)
    call expect("divide", out, [x / y])
    call psikern_linear_combination(ctx, alpha, px%a, 3, py%a, out%a)
    call expect("linear_combination", out, [alpha * x + 3 * y])
    call psikern_axpy(ctx, -3.0, py%a, out%a)
    call expect("axpy", out, [alpha * x])
    call psikern_axpby(ctx, 2_int64, py%a, (0.0, 1.0), out%a)
    call expect("axpby", out, [2 * y + imaginary * alpha * x])

    call randomize(stack); call randomize(diagonals)
    px = put(stack); out = put(diagonals)
    call psikern_add_to_diagonals(ctx, out%a, px%a)
    do i = 1, 3
      stack(i, i, :, :) = stack(i, i, :, :) + diagonals(i, :, :)
      diagonals(i, :, :) = stack(i, i, :, :)
    end do
    call expect("add_to_diagonals", px, [stack])
    call psikern_get_diagonals(ctx, px%a, out%a)
    call expect("get_diagonals", out, [diagonals])
  end subroutine

  subroutine test_reductions()
    complex(dp) :: x(7, 3), y(7, 3), z
    real(dp) :: r(7, 3), low, high
    type(placed) :: px, py, pr, out, extremes

    call randomize(x); call randomize(y); call randomize(r)
    px = put(x); py = put(y); pr = put(r); out = put(alpha); extremes = put(r(1:2, 1))
    call psikern_sum(ctx, px%a, out%a)
    call expect("sum", out, [sum(x)])
    call psikern_dot(ctx, px%a, py%a, out%a)
    call expect("dot", out, [sum(x * y)])
    call psikern_dotc(ctx, px%a, py%a, out%a)
    call expect("dotc", out, [sum(conjg(x) * y)])
    out = put(pi)
    call psikern_norm(ctx, px%a, out%a)
    call expect("norm", out, [norm2(abs(x))])
    call psikern_sum_to_host(ctx, px%a, z)
    call expect("sum_to_host", [z], [sum(x)])
    call psikern_dot_to_host(ctx, px%a, py%a, z)
    call expect("dot_to_host", [z], [sum(x * y)])
    call psikern_dotc_to_host(ctx, px%a, py%a, z)
    call expect("dotc_to_host", [z], [sum(conjg(x) * y)])
    call psikern_norm_to_host(ctx, px%a, low)
    call expect("norm_to_host", [low], [norm2(abs(x))])

    call psikern_min_max(ctx, pr%a, extremes%a)
    call expect("min_max", extremes, [minval(r), maxval(r)])
    call psikern_min_max_to_host(ctx, pr%a, low, high)
    call expect("min_max_to_host", [low, high], [minval(r), maxval(r)])
    call psikern_clamp_min_max_to_host(ctx, pr%a, 0.75, 1.25_dp, low, high)
    call expect("clamp_min_max_to_host", [low, high], [minval(r), maxval(r)])
    r = min(max(r, 0.75_dp), 1.25_dp)
    call psikern_clamp_min_max(ctx, pr%a, 1, 2, extremes%a)
    call expect("clamp_min_max: extremes", extremes, [minval(r), maxval(r)])
    call expect("clamp_min_max", pr, [max(r, 1.0_dp)])

    px = put(spread((1.0_dp, 1.0_dp), 1, 3))
    call psikern_dotc_to_host(ctx, px%a, px%a, z)
    call expect("three copies of 1 + i", [z], [(6.0_dp, 0.0_dp)])
  end subroutine

  subroutine test_gemm()
    complex(dp) :: a(3, 4), b(4, 5), c(3, 5)
    type(placed) :: out

    call randomize(a); call randomize(b); call randomize(c)
    out = put(c)
    call psikern_gemm(ctx, alpha, view(put(a)), view(put(b)), 2, out%a)
    call expect("gemm", out, [alpha * matmul(a, b) + 2 * c])
    call psikern_gemm(ctx, 1, view(put(conjg(transpose(a)))), view(put(transpose(b))), 0, out%a, "C", "t")
    call expect("gemm, transposed", out, [matmul(a, b)])
    call psikern_gemm(ctx, 1, psikern_conjugated(view(put(a))), view(put(transpose(b))), 0, out%a, transb="c")
    call expect("gemm, conjugated", out, [conjg(matmul(a, b))])
  end subroutine

  subroutine test_permute()
    complex(dp) :: in(2, 3, 4), old(3, 4, 2), wanted(3, 4, 2)
    type(placed) :: source, out, other
    type(psikern_permutation) :: plan
    integer :: i

    call randomize(in); call randomize(old)
    do i = 1, 2
      wanted(:, :, i) = in(i, :, :)
    end do
    source = put(in); out = put(old); other = put(old)
    call psikern_permute(ctx, source%a, [2, 3, 1], out%a, alpha, beta=3)
    call expect("permute with factors", out, [alpha * wanted + 3 * old])
    call psikern_permute(ctx, source%a, [2, 3, 1], out%a)
    call expect("permute", out, [wanted])
    call psikern_permutation_create(in, [2, 3, 1], old, plan)
    call psikern_permute_planned(ctx, plan, source%a, out%a, beta=1)
    call expect("permute_planned", out, [2 * wanted])
    call psikern_permute_grouped(ctx, [psikern_permute_item(plan, source%block, out%block), &
                                       psikern_permute_item(plan, source%block, other%block)], alpha, 1)
    call expect("permute_grouped, first", out, [(alpha + 2) * wanted])
    call expect("permute_grouped, second", other, [alpha * wanted + old])
    call psikern_permute_grouped(ctx, [(psikern_permute_item(plan, source%block, out%block), i = 1, 2)], &
                                 stat=stat, errmsg=errmsg)
    call refused("items(2)%out")
    call psikern_permutation_destroy(plan)

    source = put(reshape([(real(i, dp), i = 0, 11)], [1, 3, 2, 2]))
    out = put(reshape([(0.0_dp, i = 0, 11)], [2, 1, 3, 2]))
    call psikern_permute(ctx, source%a, [4, 1, 2, 3], out%a)
    call expect("permute with an extent of one", out, real([0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11], dp))
  end subroutine

  subroutine test_indexed()
    integer, parameter :: repeated(4) = [6, 1, 3, 1], distinct(4) = [6, 1, 3, 2]
    complex(dp) :: list(4, 2), box(6, 2)
    real(dp) :: weights(4)
    type(placed) :: plist, pbox, pweights, indices
    type(psikern_index_map) :: map
    integer :: i

    call randomize(list); call randomize(box); call randomize(weights)
    plist = put(list); pbox = put(box); pweights = put(weights); indices = put(distinct)
    call psikern_index_map_create(ctx, repeated, 6, map)
    call psikern_scatter_add(ctx, map, alpha, plist%a, pbox%a, pweights%a)
    do i = 1, 4
      box(repeated(i), :) = box(repeated(i), :) + alpha * weights(i) * list(i, :)
    end do
    call expect("scatter_add", pbox, [box])
    call psikern_gather_add(ctx, map, 2, pbox%a, plist%a)
    list = list + 2 * box(repeated, :)
    call expect("gather_add", plist, [list])
    call psikern_index_map_destroy(map)

    call psikern_scatter_add_unchecked(ctx, indices%a, alpha, plist%a, pbox%a)
    box(distinct, :) = box(distinct, :) + alpha * list
    call expect("scatter_add_unchecked", pbox, [box])
    call psikern_gather_add_unchecked(ctx, indices%a, 1, pbox%a, plist%a, weights=pweights%a)
    call expect("gather_add_unchecked", plist, [list + spread(weights, 2, 2) * box(distinct, :)])

    call psikern_index_map_create(ctx, [1_int64, 2_int64, 2_int64, 2_int64, 3_int64], 3_int64, map)
    pbox = put([0.0_dp, 0.0_dp, 0.0_dp])
    call psikern_scatter_add(ctx, map, 1, view(put([(real(i, dp), i = 11, 15)])), pbox%a)
    call expect("scatter_add of 11 to 15", pbox, [11.0_dp, 39.0_dp, 15.0_dp])
    call psikern_index_map_destroy(map)
  end subroutine
end module
