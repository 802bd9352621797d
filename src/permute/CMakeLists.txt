psikern_library_sources(HOST api.cpp group.cpp plan.cpp gpu/tile_shape.cpp gpu/tiling.cpp GPU gpu/launch.cu)

# The CPU back end.
psikern_library_sources(HOST cpu/group.cpp cpu/lookahead.cpp cpu/move.cpp cpu/shuffle.cpp cpu/tiling.cpp
                        CPU cpu/blocks.cpp cpu/drain.cpp)
