#include "cpu/loops.hpp"

#include "bands/functors.hpp"

namespace psk {

PSK_BAND_MAPS(PSK_CPU_MAP)
PSK_PRECONDITIONERS(PSK_CPU_MAP)
PSK_BAND_REDUCTIONS(PSK_CPU_REDUCE)
PSK_EACH_TYPE(PSK_CPU_MAP, Rescale)
PSK_CPU_REDUCE(SumOfSquares<double>)
PSK_CPU_REDUCE(SumOfSquares<Complex<double>>)
PSK_CPU_REDUCE(ResidualAndSquares<double>)
PSK_CPU_REDUCE(ResidualAndSquares<Complex<double>>)

}  // namespace psk
