! Usage: test_fortran [host|cuda|stop]
! `stop` makes a mistake without `stat`, which must end the program.
program main
  use arrays_test
  use atoms_test
  use bands_test
  use context_test
  use exchange_test
  use fields_test
  use names_test
  use planewave_test
  use refusal_test
  use symmetry_test
  use vector_test
  implicit none
  integer, parameter :: skipped = 77
  character(16) :: backend, required
  integer :: i, seeds

  call get_command_argument(1, backend)
  call get_environment_variable("PSIKERN_REQUIRE_GPU", required)
  select case (backend)
  case ("", "host")
    call psikern_context_create_cpu(ctx)
  case ("cuda")
    call psikern_context_create_cuda(ctx, stat=stat, errmsg=errmsg)
    if (stat == PSIKERN_UNAVAILABLE .and. required /= "1") then
      print "(2a)", "SKIPPED on cuda: ", trim(errmsg)
      stop skipped, quiet=.true.
    end if
    if (stat /= PSIKERN_SUCCESS) error stop "FAILED on cuda: " // trim(errmsg)
  case ("stop")
    call psikern_context_create_cpu(ctx, threads=-1)
    stop
  case default
    error stop "unknown back end " // trim(backend)
  end select
  call psikern_context_create_cpu(cpu)
  call random_seed(size=seeds)
  call random_seed(put=[(i, i = 1, seeds)])

  call test_constants()
  call test_context_options()
  call test_a_failure_reaches_the_caller()
  call test_thread_contexts()
  call test_devices()
  call test_sections()
  call test_components()
  call test_complex_parts()
  call test_other_elements()
  call test_device_memory()
  call test_elementwise()
  call test_reductions()
  call test_gemm()
  call test_permute()
  call test_indexed()
  call test_bands()
  call test_spinor_bands()
  call test_grid_densities()
  call test_space_group()
  call test_tables()
  call test_plane_waves()
  call test_grid_options()
  call test_factors_and_gradients()
  call test_flat_and_padded_fields()
  call test_single_transforms()
  call test_cells()
  call test_exchange()
  call test_radial_tables()
  call test_atoms()
  call test_refused_arguments()
  call test_restated_messages()

  call free_placed()
  call psikern_context_destroy(cpu)
  call psikern_context_destroy(ctx)
  print "(i0, a, i0, a)", checks - failures, " of ", checks, " checks passed"
  if (failures > 0) stop 1
end program
