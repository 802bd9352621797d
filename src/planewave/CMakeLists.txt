psikern_library_sources(
  HOST arguments.cpp box.cpp cell_api.cpp exchange.cpp exchange_api.cpp exchange_blocks.cpp operators_api.cpp
       pipeline.cpp plans_api.cpp sites.cpp sphere_set_api.cpp transforms_api.cpp
       cpu/coulomb.cpp cpu/grid.cpp cpu/line.cpp cpu/path.cpp cpu/sphere.cpp
       gpu/cost.cpp gpu/fused.cpp gpu/general.cpp gpu/grid.cpp gpu/planner.cpp gpu/program.cpp gpu/sphere.cpp
       gpu/variant.cpp
  CPU cpu/columns.cpp cpu/pair_planes.cpp cpu/planes.cpp cpu/restack.cpp cpu/stages.cpp
  GPU gpu/cuda_device.cpp gpu/steps.cu ${CMAKE_CURRENT_BINARY_DIR}/kernel_headers.cpp)

# The library carries the text of the headers that NVRTC compiles.
foreach(header core/complex.hpp core/portable.hpp gpu/await.cuh gpu/dialect.hpp gpu/intrinsics.hpp
               planewave/butterfly.hpp planewave/kernels.hpp planewave/operands.hpp planewave/pairs.hpp
               planewave/pointwise.hpp planewave/gpu/column_kernels.hpp planewave/gpu/entries.hpp
               planewave/gpu/entry_points.cuh planewave/gpu/line_kernel.hpp planewave/gpu/merged_butterfly.hpp
               planewave/gpu/pair_kernel.hpp planewave/gpu/plane_field.hpp
               planewave/gpu/plane_kernel.hpp planewave/gpu/plane_transforms.hpp planewave/gpu/shape.hpp
               planewave/gpu/stage.hpp planewave/gpu/turn_kernel.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../${header})
  file(READ ../${header} text)
  string(APPEND embedded "{\"${header}\", R\"header(${text})header\"},\n")
endforeach()
configure_file(gpu/kernel_headers.cpp.in kernel_headers.cpp @ONLY)
