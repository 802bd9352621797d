psikern_library_sources(HOST api.cpp group.cpp plan.cpp)

# The CPU back end.
psikern_library_sources(HOST cpu.cpp)
