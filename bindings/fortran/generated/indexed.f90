! Generated from bindings/operations.toml by `make generate`.
! Scatter-add and gather-add on x(place) or x(place, band), with indices from 1.
! The rules are in psikern/c/indexed.h.
module psikern_f_indexed
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_index_map_create, psikern_index_map_destroy, psikern_scatter_add, psikern_gather_add, &
      psikern_scatter_add_unchecked, psikern_gather_add_unchecked

contains

  ! `indices` is on the host, and each is from 1 to `length`.
  subroutine psikern_index_map_create(context, indices, length, index_map, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: indices(..), length(..)
    type(psikern_index_map), intent(out) :: index_map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_index_map_create(context, indices, length, base, index_map) &
          bind(c, name="psikern_index_map_create")
        import
        type(c_ptr), value :: context, indices
        integer(c_int64_t), value :: length
        integer(c_int32_t), value :: base
        type(c_ptr), intent(inout) :: index_map
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_length

    call it%start("psikern_index_map_create")
    call it%take("indices", indices)
    call it%take_size("length", length, c_length)
    if (it%ready()) it%status = c_index_map_create(context%handle, it%arrays(1), c_length, 1_c_int32_t, &
        index_map%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_index_map_destroy(index_map)
    type(psikern_index_map), intent(inout) :: index_map
    procedure(destructor), bind(c, name="psikern_index_map_destroy") :: c_index_map_destroy

    call c_index_map_destroy(index_map%handle)
    index_map%handle = c_null_ptr
  end subroutine

  ! y(indices(i), b) += alpha * weights(i) * x(i, b)
  subroutine psikern_scatter_add(context, index_map, alpha, x, y, weights, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_index_map), intent(in) :: index_map
    type(*), intent(in), target :: alpha(..), x(..)
    type(*), intent(inout), target :: y(..)
    type(*), intent(in), optional, target :: weights(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_scatter_add(context, index_map, alpha, x, weights, y) &
          bind(c, name="psikern_scatter_add")
        import
        type(c_ptr), value :: context, index_map, x, weights, y
        type(c_scalar), value :: alpha
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha

    call it%start("psikern_scatter_add")
    call it%take_factor("alpha", alpha, c_alpha)
    call it%take("x", x)
    call it%take_optional("weights", weights)
    call it%take("y", y)
    if (it%ready()) it%status = c_scatter_add(context%handle, index_map%handle, c_alpha, it%arrays(1), &
        it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! y(i, b) += alpha * weights(i) * x(indices(i), b)
  subroutine psikern_gather_add(context, index_map, alpha, x, y, weights, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_index_map), intent(in) :: index_map
    type(*), intent(in), target :: alpha(..), x(..)
    type(*), intent(inout), target :: y(..)
    type(*), intent(in), optional, target :: weights(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_gather_add(context, index_map, alpha, x, weights, y) &
          bind(c, name="psikern_gather_add")
        import
        type(c_ptr), value :: context, index_map, x, weights, y
        type(c_scalar), value :: alpha
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha

    call it%start("psikern_gather_add")
    call it%take_factor("alpha", alpha, c_alpha)
    call it%take("x", x)
    call it%take_optional("weights", weights)
    call it%take("y", y)
    if (it%ready()) it%status = c_gather_add(context%handle, index_map%handle, c_alpha, it%arrays(1), &
        it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! The indices are on the context's device, and are trusted to be in range and distinct.
  subroutine psikern_scatter_add_unchecked(context, indices, alpha, x, y, weights, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: indices(..), alpha(..), x(..)
    type(*), intent(inout), target :: y(..)
    type(*), intent(in), optional, target :: weights(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_scatter_add_unchecked(context, indices, base, alpha, x, weights, y) &
          bind(c, name="psikern_scatter_add_unchecked")
        import
        type(c_ptr), value :: context, indices, x, weights, y
        integer(c_int32_t), value :: base
        type(c_scalar), value :: alpha
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha

    call it%start("psikern_scatter_add_unchecked")
    call it%take("indices", indices)
    call it%take_factor("alpha", alpha, c_alpha)
    call it%take("x", x)
    call it%take_optional("weights", weights)
    call it%take("y", y)
    if (it%ready()) it%status = c_scatter_add_unchecked(context%handle, it%arrays(1), 1_c_int32_t, c_alpha, &
        it%arrays(2), it%arrays(3), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! The indices are on the context's device, and are trusted to be in range.
  subroutine psikern_gather_add_unchecked(context, indices, alpha, x, y, weights, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: indices(..), alpha(..), x(..)
    type(*), intent(inout), target :: y(..)
    type(*), intent(in), optional, target :: weights(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_gather_add_unchecked(context, indices, base, alpha, x, weights, y) &
          bind(c, name="psikern_gather_add_unchecked")
        import
        type(c_ptr), value :: context, indices, x, weights, y
        integer(c_int32_t), value :: base
        type(c_scalar), value :: alpha
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha

    call it%start("psikern_gather_add_unchecked")
    call it%take("indices", indices)
    call it%take_factor("alpha", alpha, c_alpha)
    call it%take("x", x)
    call it%take_optional("weights", weights)
    call it%take("y", y)
    if (it%ready()) it%status = c_gather_add_unchecked(context%handle, it%arrays(1), 1_c_int32_t, c_alpha, &
        it%arrays(2), it%arrays(3), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine
end module
