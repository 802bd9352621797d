#include "permute/cpu/drain.hpp"

#include <cstring>

#include "cpu/target.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace psk::permute {
namespace {

PSK_FN void stream_line(const char* from, char* to) {
  PSK_UNROLL
  for (int at = 0; at < cache_line; at += cpu::lanes<char>) {
    const auto bits = cpu::load(reinterpret_cast<const long long*>(from + at));
#if defined(__AVX512F__)
    _mm512_stream_si512(reinterpret_cast<__m512i*>(to + at), bits);
#elif defined(__AVX2__)
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to + at), bits);
#elif defined(__x86_64__)
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + at), bits);
#else
    cpu::store(reinterpret_cast<long long*>(to + at), bits);
#endif
  }
}

PSK_FN Index past_line(const char* at) { return reinterpret_cast<std::uintptr_t>(at) % cache_line; }

// Lines that the stretch shares with its neighbours get ordinary stores: streaming part of a line is slow.
PSK_FN void stream_stretch(const char* from, Index bytes, char* to, Lookahead& lookahead) {
  Index done = smaller(bytes, (cache_line - past_line(to)) % cache_line);
  if (done > 0) std::memcpy(to, from, done);
  Index unreported = bytes;
  constexpr Index batch = 4 * cache_line;
  for (; done + batch <= bytes; done += batch, unreported -= batch) {
    PSK_UNROLL
    for (int at = 0; at < batch; at += cache_line) stream_line(from + done + at, to + done + at);
    lookahead.report(batch);
  }
  for (; done + cache_line <= bytes; done += cache_line) stream_line(from + done, to + done);
  if (done < bytes) std::memcpy(to + done, from + done, bytes - done);
  lookahead.report(unreported);
}

// The lines that ordinary stores will need. Past the first few, the processor's prefetcher takes over.
PSK_FN void prefetch_stretch(const char* to, Index bytes, bool streaming) {
  constexpr Index most = 1024;
  if (streaming) {
    if (past_line(to) != 0) __builtin_prefetch(to, 1);
    if (past_line(to + bytes) != 0) __builtin_prefetch(to + bytes - 1, 1);
  } else {
    for (Index at = 0; at < smaller(bytes, most); at += cache_line) __builtin_prefetch(to + at, 1);
  }
}

// write(from, to) for each stretch.
template <class Write>
PSK_FN void for_each_stretch(const Stretches& stretches, bool streaming, char* stage, char* out,
                             const Write& write) {
  constexpr int stretches_ahead = 6;
  const Index span = stretches.length * stretches.step;
  NestWalk ahead(stretches.starts);
  bool more = true;
  const auto prefetch = [&] {
    if (!more) return;
    prefetch_stretch(out + ahead.to, span, streaming);
    more = ahead.next();
  };
  for (int k = 0; k < stretches_ahead; ++k) prefetch();
  NestWalk at(stretches.starts);
  do {
    prefetch();
    write(stage + at.from, out + at.to);
  } while (at.next());
}

// out[i * step] = scale(in[i], out[i * step]); `out` may be `in`.
template <class T>
void scale_stretch(const Scaling<T> scale, const T* in, Index count, T* out, Index step) {
  const auto loop = [&](const auto stride) {
    if (scale.reads_out) {
#pragma omp simd
      for (Index i = 0; i < count; ++i) out[i * stride] = scale(in[i], out[i * stride]);
    } else {
#pragma omp simd
      for (Index i = 0; i < count; ++i) out[i * stride] = scale(in[i]);
    }
  };
  if (step == 1) return loop(std::integral_constant<Index, 1>{});
  loop(step);
}

template <class T>
void drain_scaled(const Move& move, const Stretches& stretches, bool streaming, char* stage, char* out,
                  Lookahead& lookahead) {
  // Short enough to keep the prefetches evenly spread.
  constexpr Index batch = 1024 / sizeof(T);
  const auto scale = Scaling<T>::of(move);
  const Index step = stretches.step / sizeof(T);
  for_each_stretch(stretches, streaming, stage, out, [&](char* from, char* to) {
    T* const in = reinterpret_cast<T*>(from);
    if (streaming) {
      scale_stretch(scale, in, stretches.length, in, 1);
      return stream_stretch(from, stretches.length * stretches.step, to, lookahead);
    }
    for (Index done = 0; done < stretches.length; done += batch) {
      const Index count = smaller(batch, stretches.length - done);
      scale_stretch(scale, in + done, count, reinterpret_cast<T*>(to) + done * step, step);
      lookahead.report(count * sizeof(T));
    }
  });
}

template <int Size = 1>
PSK_FN void spread_stretch(const char* from, Index size, Index count, char* to, Index step) {
  if constexpr (Size < 16) {
    if (size > Size) return spread_stretch<2 * Size>(from, size, count, to, step);
  }
  for (Index i = 0; i < count; ++i) std::memcpy(to + i * step, from + i * Size, Size);
}

}  // namespace

template <cpu::Isa>
void drain(const Move& move, const Stretches& stretches, bool streaming, char* stage, char* out,
           Lookahead& lookahead) {
  if (!move.exact) {
    return with_floating(move.dtype, [&](auto type) {
      drain_scaled<decltype(type)>(move, stretches, streaming, stage, out, lookahead);
    });
  }
  const Index size = move.layout.element_size[0];
  for_each_stretch(stretches, streaming, stage, out, [&](const char* from, char* to) {
    if (streaming) return stream_stretch(from, stretches.length * size, to, lookahead);
    spread_stretch(from, size, stretches.length, to, stretches.step);
    lookahead.report(stretches.length * size);
  });
}

template <cpu::Isa>
void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

template void drain<cpu::this_isa>(const Move&, const Stretches&, bool, char*, char*, Lookahead&);
template void finish_streaming<cpu::this_isa>();

}  // namespace psk::permute
