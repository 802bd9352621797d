! The Fortran interface of libpsikern_mpi; see docs/mpi.md.
!
! MPI is called through the external procedures that every implementation has, and none of its constants is
! built in. So the module serves whichever MPI the program links.
module psikern_mpi
  use, intrinsic :: iso_c_binding, only: c_funloc, c_int32_t, c_int64_t, c_int8_t, c_loc, c_sizeof
  use psikern_f_mpi_operators
  use psikern_f_types, only: psikern_context
  implicit none
  public
  private :: c_funloc, c_int32_t, c_int64_t, c_int8_t, c_loc, c_sizeof
  private :: all_to_all, c_transport, create_context, psikern_context

contains

  ! `comm` and `byte_type`, which is MPI_BYTE, are the integer handles: with mpi_f08, their MPI_VAL.
  subroutine psikern_mpi_context_create(local, comm, byte_type, context, buffer_limit, stat, errmsg)
    type(psikern_context), intent(in) :: local
    integer, intent(in) :: comm, byte_type
    type(psikern_mpi_context), intent(out) :: context
    integer(c_int64_t), intent(in), optional :: buffer_limit
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    external :: mpi_comm_rank, mpi_comm_size, mpi_comm_test_inter
    type(c_transport), target :: transport
    integer :: rank, ranks, code
    logical :: joins_two_groups

    call mpi_comm_rank(comm, rank, code)
    call mpi_comm_size(comm, ranks, code)
    call mpi_comm_test_inter(comm, joins_two_groups, code)
    if (joins_two_groups) ranks = 0  ! which is refused
    transport = c_transport(int(c_sizeof(transport), c_int32_t), rank, ranks, 0, c_funloc(all_to_all), &
        transfer([comm, byte_type], 0_c_int64_t))
    call create_context("psikern_mpi_context_create", local, c_loc(transport), context, buffer_limit, stat, &
        errmsg)
  end subroutine

  function all_to_all(handle, send, send_bytes, send_offsets, receive, receive_bytes, receive_offsets) &
      result(code) bind(c, name="psikern_fortran_mpi_all_to_all")
    integer(c_int64_t), value :: handle
    integer(c_int8_t), intent(in) :: send(*)
    integer(c_int8_t), intent(inout) :: receive(*)
    integer(c_int32_t), intent(in) :: send_bytes(*), send_offsets(*), receive_bytes(*), receive_offsets(*)
    integer(c_int32_t) :: code
    external :: mpi_alltoallv
    integer(c_int32_t) :: handles(2)

    handles = transfer(handle, handles)
    call mpi_alltoallv(send, send_bytes, send_offsets, handles(2), receive, receive_bytes, receive_offsets, &
        handles(2), handles(1), code)
  end function
end module
