psikern_add_tests(bands SOURCES bands_test.cpp edge_test.cpp interleaved_test.cpp GPU bands_cuda_test.cpp)
