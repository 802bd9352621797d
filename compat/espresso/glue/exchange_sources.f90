! The source orbitals of exchange, which QE keeps on its grid, with a slab of each on every rank.
! Taking them from there spares a second implementation of symmetry and restarts.
! A single rank on the CPU reads them where they are. Otherwise they go back to plane waves, which take a tenth
! of the room, and to the worker that needs them. They stay on its device until QE makes new ones.
module psikern_pw_exchange_sources
  use, intrinsic :: iso_c_binding
  use control_flags, only: gamma_only
  use exx, only: dfftt, eps_occ, exxbuff, x_occupation
  use exx_base, only: index_xk, index_xkq, nkqs, nqs
  use fft_interfaces, only: fwfft, invfft
  use kinds, only: dp
  use noncollin_module, only: npol
  use psikern
  use psikern_mpi
  use psikern_pw_engines, only: cpu_engine, engine
  use psikern_pw_exchange_plan, only: ball, share, uses_gpu, waves, worker
  use psikern_pw_staging, only: band_operand, stage
  implicit none
  private
  public :: forget_sources, source_points, occupations, occupied_bands, sources_in_place, shared_sources, &
            sources_of, are_sources, wave_to_slab

  ! The sources of a k-point, and this rank's share of them.
  type, public :: source_share
    integer, allocatable :: mesh(:), points(:)  ! for each place: the number of its q, and its source point
    integer, allocatable :: ranges(:, :)  ! the first and the last band that this rank holds of each
    integer :: first, last  ! the places of which it holds any
    type(psikern_sphere), allocatable :: sphere  ! none if the sources are fields
  end type

  type :: held_sources
    integer :: place = 0  ! that of the point among those of a k-point, which decides who holds what
    complex(dp), allocatable :: values(:, :, :)
    type(stage) :: room
    type(psikern_array) :: operand
  end type

  type(held_sources), allocatable, target :: held(:)

contains

  subroutine forget_sources()
    type(engine), pointer :: on
    integer :: point
    if (.not. allocated(held)) return
    on => worker()
    do point = 1, size(held)
      call psikern_free(on%context, held(point)%room%block)
    end do
    deallocate (held)
  end subroutine

  ! For each q of the mesh.
  function source_points(ik) result(points)
    use klist, only: nkstot
    integer, intent(in) :: ik
    integer :: points(nqs)
    integer, external :: global_kpoint_index
    points = index_xkq(global_kpoint_index(nkstot, ik), :)
  end function

  ! Leaves out the q with the number `skipped`, if that is not 0. All ranks call it together.
  type(source_share) function shared_sources(ik, skipped) result(it)
    integer, intent(in) :: ik, skipped
    type(waves) :: basis
    integer :: points(nqs), occupied, mine(2), place, q
    points = source_points(ik)
    allocate (it%mesh(nqs), it%ranges(2, nqs))
    ! k-points that have the same sources list them in different orders, but must share them out alike.
    do q = 1, nqs
      it%mesh(count(points < points(q)) + count(points(:q) == points(q))) = q
    end do
    it%points = points(it%mesh)
    occupied = max(occupied_bands(points), 1)
    mine = share(nqs * occupied, dfftt%mype)
    it%first = merge((mine(1) - 1) / occupied + 1, 1, mine(2) >= mine(1))
    it%last = merge((mine(2) - 1) / occupied + 1, 0, mine(2) >= mine(1))
    do place = 1, nqs
      it%ranges(:, place) = min(max(mine - (place - 1) * occupied, [1, 0]), occupied + [1, 0])
      if (it%mesh(place) == skipped) it%ranges(:, place) = [1, 0]
      if (it%mesh(place) /= skipped) call load_sources(it%points(place), place, occupied, it%ranges(:, place))
    end do
    if (sources_in_place()) return
    basis = ball()
    it%sphere = basis%whole
  end function

  ! Those of the bands of a source point. Real bands count only if one of their pair reaches QE's threshold.
  function occupations(point) result(f)
    integer, intent(in) :: point
    real(dp), allocatable :: f(:)
    integer :: band
    f = x_occupation(:, index_xk(point))
    where (abs(f) < epsilon(f) / 16) f = 0
    do band = 1, merge(size(f), 0, gamma_only), 2
      if (all(abs(f(band:min(band + 1, size(f)))) < eps_occ)) f(band:min(band + 1, size(f))) = 0
    end do
  end function

  ! The last band that counts at any of these points.
  integer function occupied_bands(points)
    integer, intent(in) :: points(:)
    integer :: i
    occupied_bands = maxval([(findloc(abs(occupations(points(i))) > 0, .true., dim=1, back=.true.), i=1, size(points))])
  end function

  logical function sources_in_place()
    sources_in_place = dfftt%nproc == 1 .and. .not. (gamma_only .or. uses_gpu())
  end function

  ! This rank's slab of one component of a source. QE keeps two real bands in one complex field.
  function slab(point, band, spin)
    integer, intent(in) :: point, band, spin
    complex(dp) :: slab(dfftt%nnr)
    if (.not. gamma_only) then
      slab = exxbuff((spin - 1) * dfftt%nnr + 1:spin * dfftt%nnr, band, point)
    else if (mod(band, 2) == 1) then
      slab = real(exxbuff(:, (band + 1) / 2, point))
    else
      slab = aimag(exxbuff(:, band / 2, point))
    end if
  end function

  ! Gives each rank the range of bands that it asks for, of the first `bands`. All ranks call it together.
  subroutine load_sources(point, place, bands, range)
    integer, intent(in) :: point, place, bands, range(2)
    type(engine), pointer :: cpu, on
    type(waves) :: basis
    complex(dp), allocatable :: field(:), part(:, :, :)
    integer :: band, spin
    if (sources_in_place()) return
    if (.not. allocated(held)) allocate (held(nkqs))
    if (held(point)%place == place) return
    allocate (part(dfftt%ngw, npol, bands))
    do band = 1, bands
      do spin = 1, npol
        field = slab(point, band, spin)
        call fwfft("Wave", field, dfftt)
        part(:, spin, band) = field(dfftt%nl(:dfftt%ngw))
      end do
    end do
    basis = ball()
    cpu => cpu_engine()
    on => worker()
    associate (it => held(point))
      it%place = place
      if (allocated(it%values)) deallocate (it%values)
      allocate (it%values(basis%count, npol, range(1):range(2)))
      call psikern_mpi_gather_bands(cpu%team, basis%spread, part, range(1), it%values)
      if (size(it%values) == 0) return
      it%operand = band_operand(on, it%room, it%values, basis%count, basis%count, npol, size(it%values, 3))
      if (on%on_gpu) deallocate (it%values)
    end associate
  end subroutine

  ! The range of bands that this rank asked for: fields if they are in place, and otherwise on the ball.
  type(psikern_array) function sources_of(point, range)
    integer, intent(in) :: point, range(2)
    if (sources_in_place()) then
      sources_of = fields(exxbuff(:, range(1):range(2), point))
    else
      sources_of = held(point)%operand
    end if
  end function

  type(psikern_array) function fields(values)
    complex(dp), intent(in), target :: values(:, :)
    fields = psikern_make_array(c_loc(values(1, 1)), PSIKERN_COMPLEX128, &
                                [dfftt%nr1, dfftt%nr2, dfftt%nr3, npol, size(values, 2)], &
                                [1, dfftt%nr1x, dfftt%nr1x * dfftt%nr2x, dfftt%nnr, npol * dfftt%nnr])
  end function

  ! From coefficients in their places in the box, as QE's transform of a band. A rank that has the sources in
  ! place does it itself, and so spares QE's FFT library the planning, which may take a tenth of a short run.
  subroutine wave_to_slab(field)
    complex(dp), intent(inout) :: field(:)
    type(engine), pointer :: cpu
    type(waves) :: basis
    complex(dp), allocatable :: coefficients(:)
    if (.not. sources_in_place() .or. dfftt%nnr /= dfftt%nr1 * dfftt%nr2 * dfftt%nr3) then
      call invfft("Wave", field, dfftt)
      return
    end if
    cpu => cpu_engine()
    basis = ball()
    coefficients = field(dfftt%nl(:dfftt%ngw))
    call psikern_to_grid(cpu%context, basis%whole, coefficients, field(:dfftt%nnr))
  end subroutine

  ! Whether psi(G, spin, band) are the first bands of a source point, up to rounding. It costs one transform,
  ! since a sum with unrelated factors is compared in place of each band. All ranks call it together.
  logical function are_sources(point, psi, places)
    use mp, only: mp_max
    integer, intent(in) :: point, places(:)
    complex(dp), intent(in) :: psi(:, :, :)
    complex(dp), allocatable :: field(:)
    real(dp) :: factors(size(psi, 3)), largest(2)
    integer :: band, spin, points
    factors = [(1.5_dp + sin(real(band, dp)**2) / 2, band=1, size(factors))]
    points = dfftt%nr1x * dfftt%my_nr2p * dfftt%my_nr3p
    allocate (field(dfftt%nnr))
    largest = 0
    do spin = 1, npol
      field = 0
      do band = 1, size(factors)
        field(dfftt%nl(places)) = field(dfftt%nl(places)) + factors(band) * psi(:, spin, band)
      end do
      if (gamma_only) field(dfftt%nlm(places)) = conjg(field(dfftt%nl(places)))
      call wave_to_slab(field)
      largest(1) = max(largest(1), maxval(abs(field(:points))))
      do band = 1, size(factors)
        field = field - factors(band) * slab(point, band, spin)
      end do
      largest(2) = max(largest(2), maxval(abs(field(:points))))
    end do
    call mp_max(largest, dfftt%comm)
    are_sources = largest(2) <= 1e-13_dp * largest(1)
  end function

end module
