psikern_add_drop_in(qmcpack qmcpack.cpp)
