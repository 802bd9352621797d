psikern_library_sources(
  HOST box.cpp operators_api.cpp plans_api.cpp cpu/grid.cpp cpu/line.cpp cpu/schedule.cpp cpu/sphere.cpp
       gpu/cost.cpp gpu/fused.cpp gpu/planner.cpp gpu/sphere.cpp
  CPU cpu/columns.cpp cpu/planes.cpp cpu/stages.cpp
  GPU gpu/compiled.cpp gpu/general.cpp gpu/grid.cpp gpu/program.cpp gpu/steps.cu
      ${CMAKE_CURRENT_BINARY_DIR}/kernel_headers.cpp)

# The library carries the text of the headers that NVRTC compiles.
foreach(header core/complex.hpp core/portable.hpp gpu/await.cuh gpu/dialect.hpp gpu/intrinsics.hpp
               planewave/butterfly.hpp planewave/operands.hpp
               planewave/pointwise.hpp planewave/gpu/column_kernels.hpp planewave/gpu/entry_points.cuh
               planewave/gpu/plane_field.hpp planewave/gpu/plane_kernel.hpp planewave/gpu/shape.hpp
               planewave/gpu/stage.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../${header})
  file(READ ../${header} text)
  string(APPEND embedded "{\"${header}\", R\"header(${text})header\"},\n")
endforeach()
configure_file(gpu/kernel_headers.cpp.in kernel_headers.cpp @ONLY)
