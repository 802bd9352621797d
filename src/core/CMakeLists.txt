psikern_library_sources(HOST array.cpp error.cpp layout.cpp log.cpp message.cpp overlap.cpp traversal.cpp)
