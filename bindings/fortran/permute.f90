! Tensor permutation: out = alpha * permuted(x) + beta * out, with alpha = 1 and beta = 0 by default.
! Dimension k of out is dimension axes(k) of x. The rules are in psikern/c/permute.h.
module psikern_f_permute
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_permutation, psikern_permute_item, psikern_permute, psikern_permutation_create, &
      psikern_permutation_destroy, psikern_permute_planned, psikern_permute_grouped

  type :: psikern_permutation
    type(c_ptr) :: handle = c_null_ptr
    type(c_array), private :: layouts(2) = no_array  ! of x and out
  end type

  type, bind(c) :: psikern_permute_item
    private
    type(c_ptr) :: permutation = c_null_ptr, x = c_null_ptr, out = c_null_ptr
  end type

  interface psikern_permute_item
    module procedure make_item
  end interface

contains

  subroutine psikern_permute(context, x, axes, out, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..)
    integer, intent(in) :: axes(:)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_permute(context, x, rank, axes, alpha, beta, out) &
          bind(c, name="psikern_permute")
        import
        type(c_ptr), value :: context, x, out
        integer(c_int32_t), value :: rank
        integer(c_int64_t), intent(in) :: axes(*)
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: factors(2)

    call it%start("psikern_permute")
    call it%take("x", x, as_written)
    call it%take("out", out, as_written)
    call check_axes(it, axes)
    call take_factors(it, alpha, beta, factors)
    if (it%ready()) it%status = c_permute(context%handle, it%arrays(1), size(axes, kind=c_int32_t), &
        axes - 1_c_int64_t, factors(1), factors(2), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! Takes the types, shapes and strides of x and out, and reads neither.
  subroutine psikern_permutation_create(x, axes, out, permutation, stat, errmsg)
    type(*), intent(in), target :: x(..), out(..)
    integer, intent(in) :: axes(:)
    type(psikern_permutation), intent(out) :: permutation
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_permutation_create(x, rank, axes, out, permutation) &
          bind(c, name="psikern_permutation_create")
        import
        type(c_ptr), value :: x, out
        integer(c_int32_t), value :: rank
        integer(c_int64_t), intent(in) :: axes(*)
        type(c_ptr), intent(inout) :: permutation
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_permutation_create")
    call it%take("x", x, as_written)
    call it%take("out", out, as_written)
    call check_axes(it, axes)
    if (it%ready()) it%status = c_permutation_create(it%arrays(1), size(axes, kind=c_int32_t), &
        axes - 1_c_int64_t, it%arrays(2), permutation%handle)
    permutation%layouts = it%descriptors(:2)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_permutation_destroy(permutation)
    type(psikern_permutation), intent(inout) :: permutation
    procedure(destructor), bind(c, name="psikern_permutation_destroy") :: c_permutation_destroy

    call c_permutation_destroy(permutation%handle)
    permutation%handle = c_null_ptr
  end subroutine

  ! x and out must be laid out like the plan's arrays.
  subroutine psikern_permute_planned(context, permutation, x, out, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_permutation), intent(in) :: permutation
    type(*), intent(in), target :: x(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_permute_planned(context, permutation, x, alpha, beta, out) &
          bind(c, name="psikern_permute_planned")
        import
        type(c_ptr), value :: context, permutation, x, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: factors(2)

    call it%start("psikern_permute_planned")
    if (.not. c_associated(permutation%handle)) call it%refuse("permutation is null")
    call it%take("x", x, as_written)
    call it%take("out", out, as_written)
    call check_layout(it, "x", it%descriptors(1), permutation%layouts(1))
    call check_layout(it, "out", it%descriptors(2), permutation%layouts(2))
    call take_factors(it, alpha, beta, factors)
    if (it%ready()) it%status = c_permute_planned(context%handle, permutation%handle, &
        it%descriptors(1)%data, factors(1), factors(2), it%descriptors(2)%data)
    call it%finish(stat, errmsg)
  end subroutine

  ! `x` and `out` are the addresses of the first elements of arrays that are trusted to be like the plan's.
  type(psikern_permute_item) function make_item(permutation, x, out) result(item)
    type(psikern_permutation), intent(in) :: permutation
    type(c_ptr), intent(in) :: x, out

    item%permutation = permutation%handle
    item%x = x
    item%out = out
  end function

  subroutine psikern_permute_grouped(context, items, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_permute_item), intent(in) :: items(:)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_permute_grouped(context, count, items, alpha, beta) &
          bind(c, name="psikern_permute_grouped")
        import
        type(c_ptr), value :: context
        integer(c_int64_t), value :: count
        type(psikern_permute_item), intent(in) :: items(*)
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call) :: it
    type(c_scalar) :: factors(2)

    call it%start("psikern_permute_grouped")
    call take_factors(it, alpha, beta, factors)
    if (it%ready()) it%status = c_permute_grouped(context%handle, size(items, kind=c_int64_t), items, &
        factors(1), factors(2))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine take_factors(it, alpha, beta, factors)
    type(c_call), intent(inout) :: it
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    type(c_scalar), intent(out) :: factors(2)

    factors = [c_scalar(1, 0), c_scalar(0, 0)]
    call it%take_factor("alpha", alpha, factors(1))
    call it%take_factor("beta", beta, factors(2))
  end subroutine

  ! Checked here, since C would take an axis of 0 for -1, which is its last.
  subroutine check_axes(it, axes)
    type(c_call), intent(inout) :: it
    integer, intent(in) :: axes(:)
    integer :: k

    do k = 1, size(axes)
      if (all(axes /= k)) call it%refuse("axes is (", axes, "), which is no permutation of 1, 2, ...")
    end do
  end subroutine

  subroutine check_layout(it, name, given, planned)
    type(c_call), intent(inout) :: it
    character(*), intent(in) :: name
    type(c_array), intent(in) :: given, planned

    if (.not. it%ready()) return
    associate (n => planned%rank)
      if (given%dtype /= planned%dtype .or. given%flags /= planned%flags .or. given%rank /= n) then
        call it%refuse(name // " differs from the plan's in its type, rank or conjugation")
      else if (any(given%extents(:n) /= planned%extents(:n))) then
        call it%refuse(name // " differs from the plan's, which has shape (", int(planned%extents(:n)), ")")
      else if (all(given%extents(:n) > 0) .and. &
          any(given%strides(:n) /= planned%strides(:n) .and. given%extents(:n) > 1)) then
        call it%refuse(name // " differs from the plan's in its strides")
      end if
    end associate
  end subroutine
end module
