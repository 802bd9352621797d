#include "bands/interleaved.hpp"

#include <algorithm>

namespace psk {

bool interleaved(const Context& context, std::initializer_list<const Array*> arrays) {
  const auto is_interleaved = [](const Array* psi) {
    const int last = psi->rank - 1;
    return psi->extent[0] > 1 && psi->extent[last] > 1 && psi->stride[0] != 0 &&
           magnitude(psi->stride[0]) < magnitude(psi->stride[last]);
  };
  return !context.on_gpu() && !(*arrays.begin())->empty() &&
         std::any_of(arrays.begin(), arrays.end(), is_interleaved);
}

std::vector<double> run_interleaved(const Context& context, const ChunkStep& step, const Traversal& bands,
                                    int total_parts) {
  const int parts = cpu::parts_for(context.threads(), bands.bytes());
  const Index each = bands.results * total_parts;
  std::vector<double> totals(parts * each);
  cpu::with_isa(context.isa(), [&](auto isa) {
    cpu::parallel(parts, [&](int part) {
      run_chunks<decltype(isa)::value>(step, bands, cpu::share(bands.layout.size, parts, part), total_parts,
                                       totals.data() + part * each);
    });
  });
  for (int part = 1; part < parts; ++part) {
    for (Index i = 0; i < each; ++i) totals[i] += totals[part * each + i];
  }
  totals.resize(each);
  return totals;
}

}  // namespace psk
