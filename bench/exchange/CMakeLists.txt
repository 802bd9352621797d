find_library(FFTW fftw3)
psikern_skip_unless("the exchange, kinetic and transforms suites" FFTW)

psikern_bench_sources(boxes.cpp exchange.cpp fftw_peer.cpp kinetic.cpp transforms.cpp GPU cufft_peer.cu)
target_link_libraries(psikern-bench PRIVATE ${FFTW})
