! What the environment asks for. The first rank reads it for all, since a launcher may not pass it on.
module psikern_pw_settings
  use kinds, only: dp
  use mp, only: mp_bcast
  use mp_world, only: mpime, nnode, nproc, root, world_comm
  use psikern
  !$ use omp_lib, only: omp_get_max_threads, omp_get_num_procs
  implicit none
  private
  public :: read_settings, skipped

  ! The names that PSIKERN_SKIP takes, and that the report uses.
  character(*), parameter, public :: parts(*) = [character(10) :: "vloc_psi", "h_psi_meta", "sum_band", &
      "addusdens", "newd", "projectors", "fft", "vexx", "vexxace", "exx_stress"]

  integer, public, protected :: threads = 1
  ! With PSIKERN_DEVICE=staged the tests send the GPU's work, with all its copies, to the CPU.
  logical, public, protected :: gpu_wanted = .false., gpu_staged = .false.
  logical, public, protected :: checking = .false.
  ! Rounding gives up to 1e-13 of the largest element.
  real(dp), public, protected :: tolerance = 1e-11_dp
  logical :: left_to_qe(size(parts)) = .false.

contains

  subroutine read_settings()
    call read_threads()
    call read_device()
    call read_checking()
    call read_skipped()
  end subroutine

  logical function skipped(part)
    character(*), intent(in) :: part
    skipped = any(left_to_qe .and. parts == part)
  end function

  function variable(name) result(text)
    character(*), intent(in) :: name
    character(:), allocatable :: text
    character(256) :: buffer
    call get_environment_variable(name, buffer)
    call mp_bcast(buffer, root, world_comm)
    text = trim(adjustl(buffer))
  end function

  ! As many as QE has, but unless the user chose the number, no more than a rank's share of the cores.
  subroutine read_threads()
    logical :: chosen
    chosen = variable("OMP_NUM_THREADS") /= ""
    !$ threads = omp_get_max_threads()
    if (chosen) return
#ifdef QE_HAS_OPENMP
    !$ threads = max(1, min(threads, omp_get_num_procs() * nnode / nproc))
#else
    threads = 1
#endif
  end subroutine

  subroutine read_device()
    character(:), allocatable :: device
    character(512) :: message
    integer :: devices, status
    device = variable("PSIKERN_DEVICE")
    gpu_staged = device == "staged"
    gpu_wanted = device == "cuda" .or. gpu_staged
    if (device == "cuda") then
      ! Starting the driver on every rank would take seconds, and most never use it.
      status = 0
      if (mpime == root) call psikern_cuda_device_count(devices, stat=status, errmsg=message)
      call mp_bcast(status, root, world_comm)
      call mp_bcast(message, root, world_comm)
      if (status /= 0) call errore("psikern", "PSIKERN_DEVICE is cuda, but " // trim(message), 1)
    else if (device /= "" .and. device /= "cpu" .and. .not. gpu_staged) then
      call errore("psikern", "PSIKERN_DEVICE is '" // device // "', expected cpu or cuda", 1)
    end if
  end subroutine

  subroutine read_checking()
    character(:), allocatable :: text
    integer :: status
    text = variable("PSIKERN_CHECK")
    checking = text == "1"
    if (.not. checking .and. text /= "" .and. text /= "0") &
      call errore("psikern", "PSIKERN_CHECK is '" // text // "', expected 0 or 1", 1)
    text = variable("PSIKERN_TOLERANCE")
    if (text == "") return
    read (text, *, iostat=status) tolerance
    if (status /= 0 .or. .not. tolerance >= 0) &
      call errore("psikern", "PSIKERN_TOLERANCE is '" // text // "', expected a number that is not negative", 1)
  end subroutine

  subroutine read_skipped()
    character(:), allocatable :: rest, name, known
    integer :: i
    known = "all"
    do i = 1, size(parts)
      known = known // ", " // trim(parts(i))
    end do
    rest = variable("PSIKERN_SKIP") // ","
    do while (len(rest) > 0)
      i = index(rest, ",")
      name = trim(adjustl(rest(:i - 1)))
      rest = rest(i + 1:)
      if (name == "") cycle
      if (name /= "all" .and. all(parts /= name)) &
        call errore("psikern", "PSIKERN_SKIP names '" // name // "', expected some of: " // known, 1)
      left_to_qe = left_to_qe .or. parts == name .or. name == "all"
    end do
  end subroutine

end module
