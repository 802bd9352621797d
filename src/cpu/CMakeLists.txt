psikern_library_sources(HOST isa.cpp threads.cpp CPU target.cpp)
