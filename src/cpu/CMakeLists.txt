psikern_library_sources(HOST isa.cpp rows.cpp threads.cpp CPU target.cpp)
