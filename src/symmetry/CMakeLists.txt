psikern_library_sources(HOST api.cpp group.cpp orbits.cpp plan.cpp CPU cpu.cpp GPU gpu.cu)
