psikern_add_drop_in(jdftx forwarders.cpp kernels.cpp)
