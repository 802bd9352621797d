# Indexed loops gain nothing from wider vectors, so cpu.cpp is compiled once.
psikern_library_sources(HOST api.cpp cpu.cpp grouping.cpp index_map.cpp GPU gpu.cu)
