! Transforms between real fields and QE's lists of their coefficients, for a rank that has the whole grid.
! Only one of each pair G, -G is transformed, even where QE lists both, and so two fields share a transform.
module psikern_pw_real_transforms
  use fft_types, only: fft_type_descriptor
  use kinds, only: dp
  use psikern
  use psikern_pw_engines, only: cpu_engine, engine
  use psikern_pw_tally, only: reason_length
  implicit none
  private
  public :: transform_obstacle, to_fields, to_coefficients

  type :: plan
    integer :: box(3) = 0
    integer, allocatable :: offsets(:)  ! QE's place in the box for each G
    integer, allocatable :: half(:), mirror(:)  ! of G and -G in its list, unless that is a half already
    type(psikern_sphere) :: sphere
  end type

  ! The dense grid, the smooth one and that of exact exchange.
  type(plan), target :: plans(3)
  integer :: newest = 0

contains

  character(reason_length) function transform_obstacle(grid) result(reason)
    type(fft_type_descriptor), intent(in) :: grid
    reason = ""
    if (grid%nnr /= grid%nr1 * grid%nr2 * grid%nr3) reason = "the grid is padded"
    if (grid%lpara) reason = "ranks share the grid"
  end function

  ! fields(r, c) = Re sum_G coefficients(G, c) exp(iG.r)
  subroutine to_fields(grid, coefficients, fields)
    type(fft_type_descriptor), intent(in) :: grid
    complex(dp), intent(in) :: coefficients(:, :)
    real(dp), intent(out) :: fields(:, :)
    type(engine), pointer :: on
    type(plan), pointer :: it
    complex(dp), allocatable :: halves(:, :)
    on => cpu_engine()
    it => plan_of(grid, on)
    if (grid%lgamma) then
      call psikern_to_grid(on%context, it%sphere, coefficients(:grid%ngm, :), fields(:grid%nnr, :))
    else
      halves = (coefficients(it%half, :) + conjg(coefficients(it%mirror, :))) / 2
      call psikern_to_grid(on%context, it%sphere, halves, fields(:grid%nnr, :))
    end if
  end subroutine

  ! The way back. Coefficients beyond those of the grid become zero.
  subroutine to_coefficients(grid, fields, coefficients)
    type(fft_type_descriptor), intent(in) :: grid
    real(dp), intent(in) :: fields(:, :)
    complex(dp), intent(out) :: coefficients(:, :)
    type(engine), pointer :: on
    type(plan), pointer :: it
    complex(dp), allocatable :: halves(:, :)
    on => cpu_engine()
    it => plan_of(grid, on)
    coefficients(grid%ngm + 1:, :) = 0
    if (grid%lgamma) then
      call psikern_to_sphere(on%context, it%sphere, fields(:grid%nnr, :), coefficients(:grid%ngm, :))
    else
      allocate (halves(size(it%half), size(fields, 2)))
      call psikern_to_sphere(on%context, it%sphere, fields(:grid%nnr, :), halves)
      coefficients(it%mirror, :) = conjg(halves)
      coefficients(it%half, :) = halves
    end if
  end subroutine

  function plan_of(grid, on) result(it)
    type(fft_type_descriptor), intent(in) :: grid
    type(engine), intent(in) :: on
    type(plan), pointer :: it
    type(psikern_grid) :: box
    integer :: i
    do i = 1, size(plans)
      it => plans(i)
      if (any(it%box /= [grid%nr1, grid%nr2, grid%nr3])) cycle
      if (size(it%offsets) /= grid%ngm) cycle
      if (all(it%offsets == grid%nl(:grid%ngm))) return
    end do
    newest = mod(newest, size(plans)) + 1
    it => plans(newest)
    it%box = [grid%nr1, grid%nr2, grid%nr3]
    it%offsets = grid%nl(:grid%ngm)
    call psikern_sphere_destroy(it%sphere)
    call psikern_grid_create(on%context, it%box, box)
    if (grid%lgamma) then
      call psikern_sphere_create_from_offsets(box, it%offsets, it%sphere, gamma=.true.)
    else
      call find_pairs(it)
      call psikern_sphere_create_from_offsets(box, it%offsets(it%half), it%sphere, gamma=.true.)
    end if
    call psikern_grid_destroy(box)
  end function

  subroutine find_pairs(it)
    type(plan), intent(inout) :: it
    integer, allocatable :: listed_at(:), mirror(:), places(:)
    integer :: i, strides(3)
    strides = [1, it%box(1), it%box(1) * it%box(2)]
    allocate (listed_at(product(it%box)), source=0)
    allocate (mirror, places, mold=it%offsets)
    do i = 1, size(places)
      places(i) = i
      listed_at(it%offsets(i)) = i
    end do
    do i = 1, size(places)
      mirror(i) = listed_at(1 + sum(strides * modulo(-((it%offsets(i) - 1) / strides), it%box)))
    end do
    if (any(mirror == 0)) call errore("psikern", "QE lists a G without -G; run with PSIKERN_SKIP=fft", 1)
    it%half = pack(places, places <= mirror)
    it%mirror = mirror(it%half)
  end subroutine

end module
