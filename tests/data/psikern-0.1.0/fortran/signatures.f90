! The signatures that C functions of several families share. A pointer is to an array descriptor or a plan.
module psikern_f_signatures
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: two_pointers, three_pointers, four_pointers, destructor

  abstract interface
    integer(c_int32_t) function two_pointers(context, a, b) bind(c)
      import
      type(c_ptr), value :: context, a, b
    end function

    integer(c_int32_t) function three_pointers(context, a, b, c) bind(c)
      import
      type(c_ptr), value :: context, a, b, c
    end function

    integer(c_int32_t) function four_pointers(context, a, b, c, d) bind(c)
      import
      type(c_ptr), value :: context, a, b, c, d
    end function

    subroutine destructor(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
  end interface
end module
