#include <cstring>

#include "permute/move.hpp"

namespace psk::permute {

void move_on_cpu(const Context& /*context*/, const Move& move) {
  const Layout& layout = move.layout;
  const Index size = layout.element_size[0];
  for (Index element = 0; element < layout.size; ++element) {
    char* out = layout.data[0];
    const char* in = layout.data[1];
    Index rest = element;
    for (int axis = 0; axis < layout.rank; rest /= layout.extent[axis++]) {
      out += rest % layout.extent[axis] * layout.stride[axis][0] * size;
      in += rest % layout.extent[axis] * layout.stride[axis][1] * size;
    }
    if (move.exact) {
      std::memcpy(out, in, size);
      continue;
    }
    with_floating(move.dtype, [&](auto type) {
      using T = decltype(type);
      const auto scale = Scaling<T>::of(move);
      const T x = *reinterpret_cast<const T*>(in);
      T& y = *reinterpret_cast<T*>(out);
      y = scale.reads_out ? scale(x, y) : scale(x);
    });
  }
}

}  // namespace psk::permute
