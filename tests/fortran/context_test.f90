! Contexts, their options, and questions about the machine.
module context_test
  use support
  implicit none

contains

  type(c_ptr) function counted_allocate(user, bytes) result(block) bind(c)
    type(c_ptr), value :: user
    integer(c_int64_t), value :: bytes
    integer(c_int64_t), pointer :: held

    call c_f_pointer(user, held)
    held = held + bytes
    call psikern_allocate(cpu, bytes, block)
  end function

  subroutine counted_release(user, block, bytes) bind(c)
    type(c_ptr), value :: user, block
    integer(c_int64_t), value :: bytes
    integer(c_int64_t), pointer :: held

    call c_f_pointer(user, held)
    held = held - bytes
    call psikern_free(psikern_device(PSIKERN_DEVICE_CPU, 0), block)
  end subroutine

  subroutine test_context_options()
    integer(c_int64_t), target, volatile :: held
    type(psikern_context) :: own
    type(psikern_context_info) :: info
    real(dp) :: a(6, 6), c(3, 3)

    held = 0
    call psikern_context_create_cpu(own, 3, PSIKERN_ISA_BASELINE, 2**20, &
      psikern_allocator(c_funloc(counted_allocate), c_funloc(counted_release), c_loc(held)))
    call randomize(a)
    call psikern_gemm(own, 1, a(::2, ::2), a(:3, :3), 0, c)  ! no unit stride, so it needs scratch memory
    call expect("gemm of sections", [c], [matmul(a(::2, ::2), a(:3, :3))])
    call psikern_context_get_info(own, info)
    call check("context_get_info", info%threads == 3 .and. info%isa == PSIKERN_ISA_BASELINE .and. &
               info%scratch_limit == 2**20 .and. info%device%type == PSIKERN_DEVICE_CPU)
    call check("the allocator supplies scratch", held > 0 .and. held == info%scratch_bytes)
    call psikern_context_release_scratch(own)
    call check("context_release_scratch", held == 0)
    call psikern_context_set_scratch_limit(own, 2_int64**33)
    call psikern_gemm(own, 1, a(::2, ::2), a(:3, :3), 0, c)
    call psikern_context_get_info(own, info)
    call check("context_set_scratch_limit", info%scratch_limit == 2_int64**33 .and. held > 0)
    call psikern_context_destroy(own)
    call psikern_context_destroy(own)
    call check("the allocator gets it back", held == 0)
    call check("isa_name", psikern_isa_name(PSIKERN_ISA_AVX2) == "avx2" .and. len(psikern_isa_name(9)) == 0)
    call check("version", len(psikern_version()) >= 5 .and. verify(psikern_version(), "0123456789.") == 0)
  end subroutine

  ! Every failure but a refused argument takes this way back, a failed launch included.
  subroutine test_a_failure_reaches_the_caller()
    type(psikern_context) :: starved
    real(dp) :: a(6, 6), c(3, 3)

    call psikern_context_create_cpu(starved, scratch_limit=1)
    a = 1
    c = 7
    call psikern_gemm(starved, 1, a(::2, ::2), a(:3, :3), 0, c, stat=stat, errmsg=errmsg)
    call check("the status and message of a failure", stat == PSIKERN_OUT_OF_MEMORY .and. &
               index(errmsg, "psikern_gemm: the call needs ") == 1)
    call expect("a failure writes nothing", [c], spread(7.0_dp, 1, size(c)))
    call psikern_context_destroy(starved)
  end subroutine

  subroutine test_thread_contexts()
    type(psikern_context) :: first, second
    type(psikern_context_info) :: info
    real(dp) :: total

    call psikern_context_get_info(ctx, info)
    call psikern_thread_context(info%device, first)
    call psikern_thread_context(info%device, second, stream=c_null_ptr)
    call check("thread_context", c_associated(first%handle, second%handle))
    call psikern_sum_to_host(first, view(put([pi, pi])), total)
    call psikern_synchronize_device(first)
    call expect("a call on the thread's context", [total], [2 * pi])
    call psikern_release_thread_contexts()

    call psikern_route_drop_ins(ctx)
    call psikern_drop_in_context(first)
    call psikern_route_drop_ins(previous=second)
    call check("route_drop_ins", c_associated(first%handle, ctx%handle) .and. &
               c_associated(second%handle, ctx%handle))
  end subroutine

  subroutine test_devices()
    type(psikern_cuda_device_info) :: info
    integer :: count, device, others(2)

    call psikern_cuda_device_count(count, stat, errmsg)
    call psikern_cuda_current_device(device, others(1))
    call psikern_cuda_device_get_info(0, info, others(2))
    if (stat == PSIKERN_SUCCESS) then
      call check("a GPU", all(others == PSIKERN_SUCCESS) .and. device < count .and. info%name /= "" .and. &
                 info%compute_capability >= 75 .and. info%multiprocessors > 0 .and. info%memory_bytes > 2**30)
    else
      call check("no GPU", all([stat, others] == PSIKERN_UNAVAILABLE) .and. count == 0 .and. &
                 index(errmsg, "psikern_cuda_device_count: ") == 1)
    end if
  end subroutine
end module
