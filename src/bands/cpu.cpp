#include "cpu/loops.hpp"

#include "bands/functors.hpp"
#include "bands/into_totals.hpp"

namespace psk {

PSK_BAND_MAPS(PSK_CPU_MAP)
PSK_PRECONDITIONERS(PSK_CPU_MAP)
PSK_BAND_REDUCTIONS(PSK_CPU_REDUCE)
PSK_EACH_TYPE(PSK_CPU_MAP, Rescale)
PSK_CPU_REDUCE(SumOfSquares<double>)
PSK_CPU_REDUCE(SumOfSquares<Complex<double>>)
PSK_CPU_REDUCE(ResidualAndSquares<double>)
PSK_CPU_REDUCE(ResidualAndSquares<Complex<double>>)

#define PSK_CPU_TOTALS(...) PSK_CPU_MAP(IntoTotals<__VA_ARGS__>)
PSK_EACH_TYPE(PSK_CPU_TOTALS, Dot)
PSK_EACH_TYPE(PSK_CPU_TOTALS, KineticEnergy)
PSK_CPU_TOTALS(Norm<float>)
PSK_CPU_TOTALS(Norm<Complex<float>>)
PSK_CPU_TOTALS(Residual<float>)
PSK_CPU_TOTALS(Residual<Complex<float>>)
PSK_CPU_TOTALS(SumOfSquares<double>)
PSK_CPU_TOTALS(SumOfSquares<Complex<double>>)
PSK_CPU_TOTALS(ResidualAndSquares<double>)
PSK_CPU_TOTALS(ResidualAndSquares<Complex<double>>)

}  // namespace psk
