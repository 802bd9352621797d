psikern_library_sources(HOST api.cpp CPU cpu.cpp GPU gpu.cu)
