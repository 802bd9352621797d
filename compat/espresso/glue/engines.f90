! The contexts of this rank. Each is made when it is first asked for.
module psikern_pw_engines
  use fft_base, only: dffts
  use mp_world, only: mpime
  use psikern
  use psikern_mpi
  use psikern_pw_settings, only: gpu_staged, gpu_wanted, threads
  implicit none
  private
  public :: cpu_engine, gpu_engine, band_engine, describe_engines

  type, public :: engine
    type(psikern_context) :: context
    type(psikern_mpi_context) :: team
    logical :: on_gpu = .false., made = .false.
  end type

  type(engine), target :: cpu, gpu

contains

  ! Its team is the ranks that share the plane waves, so all of them must ask for it together the first time.
  function cpu_engine() result(it)
#ifdef QE_HAS_MPI
    use parallel_include, only: MPI_BYTE
#endif
    type(engine), pointer :: it
    it => cpu
    if (cpu%made) return
    call psikern_context_create_cpu(cpu%context, threads=threads)
#ifdef QE_HAS_MPI
    call psikern_mpi_context_create(cpu%context, dffts%comm, MPI_BYTE, cpu%team)
#else
    call psikern_mpi_context_create_single(cpu%context, cpu%team)
#endif
    cpu%made = .true.
  end function

  ! Its team is this rank alone. Ranks take the visible GPUs in turn.
  function gpu_engine() result(it)
    type(engine), pointer :: it
    it => gpu
    if (gpu%made) return
    if (gpu_staged) then
      call psikern_context_create_cpu(gpu%context, threads=threads)
    else
      call psikern_context_create_cuda(gpu%context, device=gpu_number())
    end if
    call psikern_mpi_context_create_single(gpu%context, gpu%team)
    gpu%on_gpu = .true.
    gpu%made = .true.
  end function

  integer function gpu_number()
    integer :: devices
    call psikern_cuda_device_count(devices)
    gpu_number = mod(mpime, devices)
  end function

  ! Where the bands are transformed. Ranks that share them would only queue for the GPU.
  function band_engine() result(it)
    type(engine), pointer :: it
    if (gpu_wanted .and. dffts%nproc == 1) then
      it => gpu_engine()
    else
      it => cpu_engine()
    end if
  end function

  function describe_engines() result(text)
    character(:), allocatable :: text
    character(32) :: number
    type(psikern_cuda_device_info) :: device
    write (number, "(i0)") threads
    text = "version " // psikern_version() // ", " // trim(number) // " thread"
    if (threads > 1) text = text // "s"
    if (gpu%made .and. gpu_staged) then
      text = text // ", and the CPU in place of a GPU"
    else if (gpu%made) then
      call psikern_cuda_device_get_info(gpu_number(), device)
      text = text // ", and the GPU " // trim(device%name)
    else if (gpu_wanted) then
      text = text // "; no work of this run suited the GPU"
    end if
  end function

end module
