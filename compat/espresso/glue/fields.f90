! Real fields on the smooth grid. In QE each rank has a block of the box; psikern needs all of it on each.
module psikern_pw_fields
  use fft_base, only: dffts
  use kinds, only: dp
  use mp, only: mp_max, mp_sum
  use psikern
  use psikern_pw_engines, only: engine
  use psikern_pw_staging, only: real_operand, stage
  implicit none
  private
  public :: whole_operand, add_own_block

  ! A field as it was last gathered, which a potential needs only once in each step.
  type, public :: gathered_field
    real(dp), allocatable :: values(:, :, :, :)
    type(stage) :: room
    type(psikern_array) :: operand
  end type

contains

  ! The whole of QE's field v(leading, components). All ranks call it together.
  type(psikern_array) function whole_operand(on, kept, v, leading, components)
    type(engine), intent(in) :: on
    type(gathered_field), intent(inout), target :: kept
    integer, intent(in) :: leading, components
    real(dp), intent(in), target :: v(leading, components)
    integer :: extents(4), stale, c
    extents = [dffts%nr1, dffts%nr2, dffts%nr3, components]
    if (dffts%nproc == 1 .and. .not. on%on_gpu) then
      whole_operand = in_place(v, extents)
      return
    end if
    stale = 1
    if (allocated(kept%values)) then
      if (all(shape(kept%values) == extents)) &
        stale = count([(differs(v(:, c), kept%values(:, :, :, c)), c=1, components)])
    end if
    call mp_max(stale, dffts%comm)
    if (stale /= 0) then
      if (allocated(kept%values)) deallocate (kept%values)
      allocate (kept%values(extents(1), extents(2), extents(3), components), source=0.0_dp)
      do c = 1, components
        call put(v(:, c), kept%values(:, :, :, c))
      end do
      call mp_sum(kept%values, dffts%comm)
      kept%operand = real_operand(on, kept%room, kept%values, extents)
    end if
    whole_operand = kept%operand
  end function

  type(psikern_array) function in_place(v, extents)
    use, intrinsic :: iso_c_binding, only: c_loc
    real(dp), intent(in), target :: v(:, :)
    integer, intent(in) :: extents(4)
    in_place = psikern_make_array(c_loc(v(1, 1)), PSIKERN_FLOAT64, extents, &
                                  [1, dffts%nr1x, dffts%nr1x * dffts%nr2x, size(v, 1)])
  end function

  logical function differs(own, whole)
    real(dp), intent(in) :: own(dffts%nr1x, dffts%my_nr2p, dffts%my_nr3p), whole(:, :, :)
    associate (y => dffts%my_i0r2p, z => dffts%my_i0r3p)
      differs = .not. all(abs(own(:dffts%nr1, :, :) - &
                              whole(:, y + 1:y + size(own, 2), z + 1:z + size(own, 3))) <= 0)
    end associate
  end function

  subroutine put(own, whole)
    real(dp), intent(in) :: own(dffts%nr1x, dffts%my_nr2p, dffts%my_nr3p)
    real(dp), intent(inout) :: whole(:, :, :)
    associate (y => dffts%my_i0r2p, z => dffts%my_i0r3p)
      whole(:, y + 1:y + size(own, 2), z + 1:z + size(own, 3)) = own(:dffts%nr1, :, :)
    end associate
  end subroutine

  subroutine add_own_block(whole, own)
    real(dp), intent(in) :: whole(:, :, :)
    real(dp), intent(inout) :: own(dffts%nr1x, dffts%my_nr2p, dffts%my_nr3p)
    associate (y => dffts%my_i0r2p, z => dffts%my_i0r3p)
      own(:dffts%nr1, :, :) = own(:dffts%nr1, :, :) + whole(:, y + 1:y + size(own, 2), z + 1:z + size(own, 3))
    end associate
  end subroutine

end module
