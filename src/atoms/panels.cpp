#include "atoms/panels.hpp"

#include "cpu/transpose.hpp"

namespace psk::atoms {
namespace {

using cpu::lanes;
using cpu::load;
using cpu::store;
using cpu::Vector;

constexpr bool many_registers = cpu::this_isa == cpu::Isa::avx512;
// The tiles of accumulators, which fill three quarters of the registers or a half.
constexpr int tile_forms = many_registers ? 6 : 3;
constexpr int tile_vectors = many_registers ? 4 : 2;

// Rows of one part, real or imaginary, of a species' forms. Physical forms have only one part in each
// channel, and leaving out the other halves the work.
template <class R>
struct FormRows {
  R* first;
  int* channel;
  int count;
};

// The sums of the lanes of each of Count vectors.
template <int Width = 1, class R, int Count>
PSK_FN void add_lanes(const Vector<R> (&v)[Count], R* sums) {
  if constexpr (Count > 1 && Width < lanes<R>) {
    constexpr auto all = std::make_integer_sequence<int, lanes<R>>{};
    Vector<R> halved[Count / 2];
    PSK_UNROLL
    for (int i = 0; i < Count; i += 2) {
      halved[i / 2] = cpu::alternate_blocks<Width, 0>(v[i], v[i + 1], all) +
                      cpu::alternate_blocks<Width, 1>(v[i], v[i + 1], all);
    }
    add_lanes<2 * Width>(halved, sums);
  } else {
    PSK_UNROLL
    for (int i = 0; i < Count * Width; ++i) {
      sums[i] = v[i / Width][i % Width];
      PSK_UNROLL
      for (int lane = Width; lane < lanes<R>; lane += Width) sums[i] += v[i / Width][lane + i % Width];
    }
  }
}

template <class R, Direction Way>
class Panels {
 public:
  Panels(const Transfer<R>& transfer, const Share<R>& share)
      : job_(transfer), share_(share), rows_(share.rows.end - share.rows.begin) {
    const Index channels = transfer.layout.most_channels;
    R* const memory = reinterpret_cast<R*>(share.panels);
    bands_ = memory + 2 * channels * pitch;
    phases_ = bands_ + 2 * rows_ * pitch;
    products_ = phases_ + 2 * most_pairs * pitch;
    int* const lists = reinterpret_cast<int*>(products_ + 2 * most_pairs * pitch);
    forms_[0] = {memory, lists, 0};
    forms_[1] = {memory + channels * pitch, lists + channels, 0};
  }

  void run() {
    const Index projectors = job_.layout.projectors;
    if constexpr (Way == Direction::project) {
      for (Index i = share_.rows.begin * projectors; i < share_.rows.end * projectors; ++i)
        share_.dense[i] = {};
    }
    for (first_ = share_.waves.begin; first_ < share_.waves.end; first_ += longest) {
      count_ = smaller(longest, share_.waves.end - first_);
      padded_ = round_up(count_, tile_vectors * lanes<R>);
      start_bands();
      for (int s = 0; s < job_.layout.species_count; ++s) run_species(job_.layout.species[s]);
      if constexpr (Way == Direction::expand) store_bands();
    }
  }

 private:
  static constexpr Index longest = run_bytes(Way) / sizeof(R);
  static constexpr Index pitch = pitch_bytes(Way) / sizeof(R);

  // An atom and a band. The imaginary parts of its rows are one pitch further on.
  struct Pair {
    const R* phase;
    R* band;
    Complex<R>* projections;
  };

  PSK_FN void pad(R* row) const {
    for (Index g = count_; g < padded_; ++g) row[g] = 0;
  }

  void split(const Values& array, Index offset, Index stride, R* __restrict re, R* __restrict im) const {
    const R* const from = array.address<R>(offset);
    const R sign = array.conjugated ? -1 : 1;
    const Index count = count_;
    if (!is_complex(array.dtype)) {
      for (Index g = 0; g < count; ++g) re[g] = from[g * stride];
    } else if (stride == 2) {
      for (Index g = 0; g < count; ++g) re[g] = from[2 * g], im[g] = sign * from[2 * g + 1];
    } else {
      for (Index g = 0; g < count; ++g) re[g] = from[g * stride], im[g] = sign * from[g * stride + 1];
    }
    pad(re);
    pad(im);
  }

  PSK_FN bool is_zero(const R* row) const {
    if (row[0] != 0) return false;
    decltype(Vector<R>{} != Vector<R>{}) found = {};
    for (Index g = 0; g < padded_; g += lanes<R>) found |= load(row + g) != Vector<R>{};
    bool zero = true;
    for (int lane = 0; lane < lanes<R>; ++lane) zero = zero && found[lane] == 0;
    return zero;
  }

  void load_forms(const Species& species) {
    const Values& forms = job_.forms;
    forms_[0].count = forms_[1].count = 0;
    for (int i = 0; i < species.channels; ++i) {
      R* const rows[] = {forms_[0].first + forms_[0].count * pitch,
                         forms_[1].first + forms_[1].count * pitch};
      split(forms, (species.first_form + i) * forms.stride[0] + first_ * forms.stride[1], forms.stride[1],
            rows[0], rows[1]);
      for (int part = 0; part < forms.parts(); ++part) {
        if (!is_zero(rows[part])) forms_[part].channel[forms_[part].count++] = i;
      }
    }
  }

  void start_bands() const {
    for (Index row = 0; row < rows_; ++row) {
      R* const re = bands_ + 2 * row * pitch;
      if constexpr (Way == Direction::expand) {
        for (Index g = 0; g < padded_; ++g) re[g] = re[pitch + g] = 0;
      } else {
        split(job_.bands, job_.bands.at(share_.rows.begin + row, first_), job_.bands.stride[2], re,
              re + pitch);
        if (const Index g = job_.origin - first_; g >= 0 && g < count_) re[g] /= 2, re[pitch + g] = 0;
      }
    }
  }

  PSK_FN void store_row(const R* __restrict re, R* __restrict to, Index stride) const {
    const Factors<R> by = job_.by;
    const Index count = count_;
    if (by.reads_output()) {
      for (Index g = 0; g < count; ++g) {
        const Complex<R> sum = by.alpha * Complex<R>{re[g], re[pitch + g]} +
                               by.beta * Complex<R>{to[g * stride], to[g * stride + 1]};
        to[g * stride] = sum.re, to[g * stride + 1] = sum.im;
      }
    } else {
      for (Index g = 0; g < count; ++g) {
        const Complex<R> sum = by.alpha * Complex<R>{re[g], re[pitch + g]};
        to[g * stride] = sum.re, to[g * stride + 1] = sum.im;
      }
    }
  }

  void store_bands() const {
    const Stack& bands = job_.bands;
    for (Index row = 0; row < rows_; ++row) {
      R* const to = bands.address<R>(bands.at(share_.rows.begin + row, first_));
      if (bands.stride[2] == 2) {
        store_row(bands_ + 2 * row * pitch, to, 2);
      } else {
        store_row(bands_ + 2 * row * pitch, to, bands.stride[2]);
      }
    }
  }

  // The three factors are copied whole, and multiplied in vectors: gathering is slower on most processors.
  void make_phases(int atom, R* __restrict re) const {
    const Phases<R>& phases = job_.phases;
    const Complex<R>* const table = phases.by_atom + Index{atom} * phases.length;
    const Complex<R>* const axes[] = {table, table + phases.second_axis, table + phases.third_axis};
    const Steps* const steps = phases.steps + first_;
    const Index count = count_;
    alignas(memory_alignment) Complex<R> factors[3][longest];
    for (Index g = 0; g < count; ++g) {
      PSK_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        __builtin_memcpy(&factors[axis][g], axes[axis] + steps[g].along[axis], sizeof(Complex<R>));
    }
    for (Index g = 0; g < count; ++g) {
      const Complex<R> phase = factors[0][g] * factors[1][g] * factors[2][g];
      re[g] = phase.re, re[pitch + g] = phase.im;
    }
    pad(re);
    pad(re + pitch);
  }

  void run_species(const Species& species) {
    if (species.atoms == 0 || species.channels == 0) return;
    load_forms(species);
    Pair pairs[most_pairs];
    int waiting = 0;
    for (int a = species.first_atom; a < species.first_atom + species.atoms; ++a) {
      R* const phase = phases_ + Index{2} * (a % most_pairs) * pitch;
      make_phases(a, phase);
      Complex<R>* const projections = share_.dense + job_.layout.atoms[a].first_projector;
      for (Index row = 0; row < rows_; ++row) {
        pairs[waiting++] = {phase, bands_ + 2 * row * pitch,
                            projections + (share_.rows.begin + row) * job_.layout.projectors};
        if (waiting == most_pairs) run_pairs<most_pairs>(pairs), waiting = 0;
      }
    }
    if (waiting >= 2) run_pairs<2>(pairs);
    if (waiting % 2 == 1) run_pairs<1>(pairs + waiting - 1);
  }

  template <int Pairs>
  void run_pairs(const Pair* pairs) const {
    const bool real = !is_complex(job_.projections.dtype);
    if constexpr (Way == Direction::project) {
      project_pairs<Pairs>(pairs, real);
    } else if constexpr (Pairs > 2) {
      run_pairs<Pairs / 2>(pairs);
      run_pairs<Pairs / 2>(pairs + Pairs / 2);
    } else if (real) {
      expand_pairs<Pairs, true>(pairs);
    } else {
      expand_pairs<Pairs, false>(pairs);
    }
  }

  // With t = conj(phase) band, a projection is the sum of conj(form) t.
  template <int Pairs>
  PSK_FN void project_pairs(const Pair* pairs, bool real) const {
    for (int p = 0; p < Pairs; ++p) {
      const R* const phase = pairs[p].phase;
      const R* const band = pairs[p].band;
      R* const product = products_ + p * pitch;
      for (Index g = 0, end = padded_; g < end; g += lanes<R>) {
        const Complex<Vector<R>> t = conj(load_both(phase + g)) * load_both(band + g);
        store(product + g, t.re);
        store(product + most_pairs * pitch + g, t.im);
      }
    }
    for (int form_part = 0; form_part < 2; ++form_part) {
      const FormRows<R>& forms = forms_[form_part];
      for (int first = 0; first < forms.count; first += tile_forms) {
        for (int part = 0; part < 2; ++part) {
          if (real && part != form_part) continue;
          const int count = smaller(forms.count - first, tile_forms);
          R sums[tile_forms][Pairs];
          contract<tile_forms>(count, forms.first + first * pitch, products_ + part * most_pairs * pitch,
                               sums);
          const R sign = form_part > part ? -1 : 1;
          for (int i = 0; i < count; ++i) {
            for (int p = 0; p < Pairs; ++p) {
              Complex<R>& total = pairs[p].projections[forms.channel[first + i]];
              (part == form_part ? total.re : total.im) += sign * sums[i][p];
            }
          }
        }
      }
    }
  }

  // sums[i][p] = the product of form i and of the pair p, for `count` forms.
  template <int Forms, int Pairs>
  PSK_FN void contract(int count, const R* forms, const R* products, R (*sums)[Pairs]) const {
    if constexpr (Forms > 1) {
      if (count < Forms) return contract<Forms - 1>(count, forms, products, sums);
    }
    Vector<R> tile[Forms][Pairs] = {};
    for (Index g = 0; g < padded_; g += lanes<R>) {
      Vector<R> form[Forms];
      PSK_UNROLL
      for (int i = 0; i < Forms; ++i) form[i] = load(forms + i * pitch + g);
      PSK_UNROLL
      for (int p = 0; p < Pairs; ++p) {
        const Vector<R> product = load(products + p * pitch + g);
        PSK_UNROLL
        for (int i = 0; i < Forms; ++i) tile[i][p] += form[i] * product;
      }
    }
    PSK_UNROLL
    for (int i = 0; i < Forms; ++i) add_lanes(tile[i], sums[i]);
  }

  // band += phase sum_i form(i) projection(i)
  template <int Pairs, bool Real>
  PSK_FN void expand_pairs(const Pair* pairs) const {
    for (Index g = 0; g < padded_; g += tile_vectors * lanes<R>) {
      Complex<Vector<R>> tile[Pairs][tile_vectors] = {};
      add_forms<0, Real>(pairs, g, tile);
      add_forms<1, Real>(pairs, g, tile);
      PSK_UNROLL
      for (int p = 0; p < Pairs; ++p) {
        const R* const phase = pairs[p].phase + g;
        R* const band = pairs[p].band + g;
        PSK_UNROLL
        for (int v = 0; v < tile_vectors; ++v) {
          const Complex<Vector<R>> a = load_both(phase + v * lanes<R>);
          const Complex<Vector<R>> sum = load_both(band + v * lanes<R>);
          store(band + v * lanes<R>, sum.re + a.re * tile[p][v].re - a.im * tile[p][v].im);
          store(band + pitch + v * lanes<R>, sum.im + a.re * tile[p][v].im + a.im * tile[p][v].re);
        }
      }
    }
  }

  template <int Part, bool Real, int Pairs>
  PSK_FN void add_forms(const Pair* pairs, Index g, Complex<Vector<R>> (&tile)[Pairs][tile_vectors]) const {
    const FormRows<R>& forms = forms_[Part];
    for (int i = 0; i < forms.count; ++i) {
      PSK_UNROLL
      for (int p = 0; p < Pairs; ++p) {
        const Complex<R>& c = pairs[p].projections[forms.channel[i]];
        PSK_UNROLL
        for (int v = 0; v < tile_vectors; ++v) {
          const Vector<R> form = load(forms.first + i * pitch + g + v * lanes<R>);
          (Part == 0 ? tile[p][v].re : tile[p][v].im) += form * c.re;
          if constexpr (!Real && Part == 0) tile[p][v].im += form * c.im;
          if constexpr (!Real && Part == 1) tile[p][v].re -= form * c.im;
        }
      }
    }
  }

  static PSK_FN Complex<Vector<R>> load_both(const R* re) { return {load(re), load(re + pitch)}; }

  const Transfer<R>& job_;
  const Share<R>& share_;
  Index rows_;
  FormRows<R> forms_[2];
  R* bands_;
  R* phases_;
  R* products_;                               // the real parts of all pairs, then the imaginary ones
  Index first_ = 0, count_ = 0, padded_ = 0;  // the plane waves of this run
};

}  // namespace

template <cpu::Isa Set, class R>
void run_panels(const Transfer<R>& transfer, const Share<R>& share) {
  if (transfer.direction == Direction::project) return Panels<R, Direction::project>(transfer, share).run();
  Panels<R, Direction::expand>(transfer, share).run();
}

template void run_panels<cpu::this_isa>(const Transfer<float>&, const Share<float>&);
template void run_panels<cpu::this_isa>(const Transfer<double>&, const Share<double>&);

}  // namespace psk::atoms
