psikern_add_tests(elementwise SOURCES elementwise_test.cpp edge_test.cpp)
