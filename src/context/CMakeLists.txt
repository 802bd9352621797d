psikern_library_sources(HOST api.cpp arguments.cpp context.cpp idle_scratch.cpp launch.cpp memory.cpp
                        scratch.cpp thread.cpp)
