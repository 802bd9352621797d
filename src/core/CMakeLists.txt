psikern_library_sources(HOST array.cpp error.cpp failure.cpp layout.cpp log.cpp message.cpp overlap.cpp traversal.cpp)
