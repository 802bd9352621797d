! Every way to write an array in Fortran, as an input and as an output.
module arrays_test
  use, intrinsic :: iso_fortran_env, only: compiler_version
  use support
  implicit none

  type, private :: atom
    complex(dp) :: z(2)
    real(dp) :: mass, position(3)
  end type

contains

  subroutine test_sections()
    complex(dp) :: a(-1:6, 0:8), wanted(-1:6, 0:8), b(3, 4), total
    real(dp) :: factors(4)
    real(dp), allocatable :: none(:)
    integer :: low

    call randomize(a); call randomize(b); call randomize(factors)
    wanted = a
    call psikern_scale_rows(cpu, a(6:-1:-2, 1::3), factors(4:1:-1))
    wanted(6:-1:-2, 1::3) = wanted(6:-1:-2, 1::3) * spread(factors(4:1:-1), 2, 3)
    call expect("strided and reversed", [a], [wanted])
    call psikern_axpy(cpu, -factors(1), transpose(b), a(:2, :2))
    call psikern_axpy(cpu, 1, 2 * conjg(b), a(4:, 5:))
    call psikern_copy(cpu, b(2, [4, 1]), a(3, 3:4))
    call psikern_scale(cpu, a(3, 8), 5)
    wanted(:2, :2) = wanted(:2, :2) - factors(1) * transpose(b)
    wanted(4:, 5:) = wanted(4:, 5:) + 2 * conjg(b)
    wanted(3, 3:4) = b(2, [4, 1])
    wanted(3, 8) = 5 * wanted(3, 8)
    call expect("expressions, vector subscripts and one element", [a], [wanted])

    low = 5
    allocate (none(0))
    call psikern_fill(cpu, a(:, low:low - 1), 1)
    call psikern_fill(cpu, a(low:low - 2, :), 1)
    call psikern_fill(cpu, a(:, low:1), 1)
    call psikern_axpy(cpu, 1, [real(dp) ::], none)
    call psikern_axpy(cpu, 1, 2 * none, none)
    call expect("empty sections", [a], [wanted])
    total = 1
    call psikern_dot_to_host(cpu, none, none, total)
    call check("an empty dot", abs(total) <= 0)

    ! Copies would not overlap.
    call psikern_axpy(cpu, 1, a(0:4:2, ::3), a(6:2:-2, ::3), stat, errmsg)
    call refused("y overlaps x")

    call through_dummies(a(::2, 2:), wanted)
    if (index(compiler_version(), "Intel") == 0) then
      call through_assumed_rank(b(::2, :), sum(b(::2, :)))
    else
      print "(a)", "Not checked, since ifx crashes on it: passing on an argument of assumed rank"
    end if
  end subroutine

  subroutine through_assumed_rank(x, wanted)
    complex(dp), intent(in) :: x(..), wanted
    complex(dp) :: total

    call psikern_sum_to_host(cpu, x, total)
    call expect("an assumed rank", [total], [wanted])
  end subroutine

  subroutine through_dummies(assumed_shape, assumed_size, absent)
    complex(dp), intent(in) :: assumed_shape(:, :), assumed_size(8, *)
    real(dp), intent(in), optional :: absent
    complex(dp) :: out(7, 4), total

    call psikern_permute(cpu, assumed_shape, [2, 1], out, alpha=absent)
    call expect("an assumed shape, and an absent factor", [out], [transpose(assumed_shape)])
    call psikern_sum_to_host(cpu, assumed_size(:, :2), total)
    call expect("a section of an assumed size", [total], [sum(assumed_size(:, :2))])
    call psikern_sum_to_host(cpu, assumed_size, total, stat, errmsg)
    call refused("psikern_sum_to_host: x has an assumed size")
  end subroutine

  subroutine test_components()
    type(atom), target :: atoms(5), old(5)
    real(dp), pointer :: heights(:)
    complex(dp) :: out(5)
    type(psikern_array) :: masses
    integer :: i

    do i = 1, 5
      call randomize(atoms(i)%z); call randomize(atoms(i)%mass); call randomize(atoms(i)%position)
    end do
    old = atoms
    call psikern_axpy(cpu, 2, atoms%mass, atoms(5:1:-1)%position(2))
    call expect("components", atoms%position(2), old%position(2) + 2 * old(5:1:-1)%mass)
    call psikern_copy(cpu, psikern_conjugated(atoms%z(2)), out)
    call expect("a conjugated component", out, conjg(old%z(2)))
    call psikern_copy(cpu, psikern_conjugated(atoms(2::2)%z(2)), out(:2))
    call expect("a conjugated section of components", out(:2), conjg(old(2::2)%z(2)))
    heights => atoms%position(3)
    call psikern_scale(cpu, heights, 2)
    call psikern_scale(cpu, heights(2::2), 3)
    call expect("a pointer to a component", atoms%position(3), old%position(3) * [2, 6, 2, 6, 2])
    call halve(heights)
    call expect("a dummy pointer to a component", atoms%position(3), old%position(3) * [1, 3, 1, 3, 1])
    masses = psikern_make_array(c_loc(atoms(1)%mass), PSIKERN_FLOAT64, [5], strides=[8])
    call psikern_scale(cpu, masses, 4)
    call expect("a component by its strides", atoms%mass, 4 * old%mass)
    call expect("the other components", [atoms%z(1), atoms%z(2)], [old%z(1), old%z(2)])
  end subroutine

  subroutine halve(x)
    real(dp), pointer, intent(in) :: x(:)

    call psikern_scale(cpu, x, 0.5)
  end subroutine

  subroutine test_complex_parts()
    complex(dp), allocatable, target :: z(:, :)
    complex(sp), target :: single(2)
    complex(dp) :: old(4, 3), out(4, 2)
    real(sp) :: total
    type(psikern_array) :: parts

    call randomize(old)
    z = old
    call psikern_scale(cpu, z%re, 2)
    parts = psikern_imaginary_part(z)
    call psikern_axpy(cpu, 1, psikern_real_part(z), parts)
    old = cmplx(2 * real(old), aimag(old) + 2 * real(old), dp)
    call expect("real and imaginary parts", [z], [old])
    call psikern_multiply(cpu, psikern_conjugated(z(4:1:-1, ::2)), z(:, 2:), out)
    call expect("a conjugated section", [out], [conjg(old(4:1:-1, ::2)) * old(:, 2:)])

    single = [(1, 2), (3, 4)]
    call psikern_dot_to_host(cpu, psikern_real_part(single), psikern_imaginary_part(single), total)
    call check("parts in single precision", abs(total - 14) <= 0)
    call psikern_copy(cpu, psikern_conjugated(single), out(:2, 1))
    call expect("conjugated in single precision", out(:2, 1), [complex(dp) :: (1, -2), (3, -4)])
  end subroutine

  subroutine test_other_elements()
    logical :: flags(2, 3), moved_flags(3, 2)
    character(2) :: symbols(2, 2), moved_symbols(2, 2)

    flags = reshape([.true., .true., .false., .true., .false., .false.], [2, 3])
    call psikern_permute(cpu, flags, [2, 1], moved_flags)
    call check("permuted logicals", all(moved_flags .eqv. transpose(flags)))
    symbols = reshape(["Si", "Fe", "Ga", "As"], [2, 2])
    call psikern_permute(cpu, symbols, [2, 1], moved_symbols)
    call check("permuted characters", all(moved_symbols == transpose(symbols)))
  end subroutine

  ! The host never touches the elements, so a pointer to device memory has sections like any other.
  subroutine test_device_memory()
    real(dp) :: a(4, 6), back(8, 6)
    real(dp), pointer :: on_device(:, :)
    type(placed) :: copy

    call randomize(a)
    copy = put(a)
    call c_f_pointer(copy%block, on_device, shape(a))
    call psikern_axpy(ctx, 2, on_device(4:1:-2, :3), on_device(2:3, 4:))
    a(2:3, 4:) = a(2:3, 4:) + 2 * a(4:1:-2, :3)
    call expect("sections of device memory", copy, [a])
    call psikern_axpy(ctx, 2, on_device(1, :3), on_device(1, 2:4), stat, errmsg)
    call refused("y overlaps x")

    call psikern_upload(ctx, a(4:1:-1, :), copy%block)
    back = 7
    call psikern_download(ctx, copy%block, back(::2, :))
    call expect("uploading and downloading sections", [back(::2, :), back(2, 1)], [a(4:1:-1, :), 7.0_dp])
    call psikern_clear(ctx, 8_int64 * 20, copy%block)
    call psikern_synchronize(ctx)
    call expect("clear", copy, [0 * a(:, :5), a(4:1:-1, 6)])
  end subroutine
end module
