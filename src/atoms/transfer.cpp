// The choice of back end, and how the CPU's threads share a transfer.
#include "atoms/transfer.hpp"

#include "atoms/panels.hpp"

namespace psk::atoms {
namespace {

// For a batch of bands, the threads take either some of its rows each, or some of the plane waves.
template <class R>
class Division {
 public:
  // The quickest within `bytes`, or else the smallest.
  Division(const Transfer<R>& transfer, int threads, Index bytes) : job_(transfer) {
    constexpr double terms_per_byte = 0.5;  // multiplications in the time that a core moves a byte
    const double terms = 1.0 * transfer.bands.rows() * transfer.waves * larger(transfer.layout.projectors, 1);
    parts_ = cpu::parts_for(threads, static_cast<Index>(smaller(terms / terms_per_byte, 0x1p60)));
    const Index most_bands = parts_ * most_panel_rows / transfer.bands.spins;
    bands_ = ceil_div(transfer.bands.bands, ceil_div(transfer.bands.bands, most_bands));
    while (this->bytes() > bytes && bands_ > 1) bands_ = ceil_div(bands_, 2);
    while (this->bytes() > bytes && parts_ > 1) parts_ /= 2;
  }

  Index bytes() const { return dense_bytes() + parts_ * thread_bytes(); }

  void run(const Context& context, Workspace workspace) const {
    auto* const dense = reinterpret_cast<Complex<R>*>(workspace.take(dense_bytes()));
    for (Index first = 0; first < job_.bands.bands; first += bands_) {
      const Transfer<R> batch = job_.with_bands(first, bands_);
      const Index rows = batch.bands.rows();
      const Index projectors = batch.layout.projectors;
      if (!projects()) {
        each_item_on_cpu(context, rows, projectors, [&](Index row) {
          for (Index p = 0; p < projectors; ++p)
            dense[row * projectors + p] = batch.projections.template get<R>(batch.projections.at(row, p));
        });
      }
      cpu::parallel(parts_, [&](int part) {
        Share<R> share = {{0, rows}, {0, batch.waves}, dense, workspace.data + part * thread_bytes()};
        if (by_rows()) share.rows = cpu::share(rows, parts_, part);
        if (!by_rows()) share.waves = cpu::share(batch.waves, parts_, part, share_granule);
        if (slices() > 1) share.dense += part * rows * projectors;
        if (share.rows.begin == share.rows.end) return;
        cpu::with_isa(context.isa(), [&](auto isa) { run_panels<decltype(isa)::value>(batch, share); });
      });
      if (projects())
        sum_items(context, AddSlices<R>::of(batch, dense, slices()), rows * projectors, slices());
    }
  }

 private:
  bool projects() const { return job_.direction == Direction::project; }
  Index batch_rows() const { return bands_ * job_.bands.spins; }
  // Each thread then makes all the phases, which takes as long as one or two rows.
  bool by_rows() const { return batch_rows() > smaller(Index{8} * parts_, most_panel_rows); }
  Index slices() const { return projects() && !by_rows() ? parts_ : 1; }

  Index dense_bytes() const {
    return round_up(slices() * batch_rows() * job_.layout.projectors * Index{sizeof(Complex<R>)},
                    memory_alignment);
  }
  Index thread_bytes() const {
    return panel_bytes(job_.direction, job_.layout.most_channels,
                       by_rows() ? ceil_div(batch_rows(), parts_) : batch_rows());
  }

  const Transfer<R>& job_;
  int parts_;
  Index bands_;
};

template <class R>
bool writes_nothing(const Transfer<R>& transfer) {
  return transfer.bands.rows() == 0 ||
         (transfer.direction == Direction::project ? transfer.layout.projectors : transfer.waves) == 0;
}

}  // namespace

template <class R>
Need need_of(const Context& context, const Transfer<R>& transfer) {
  if (writes_nothing(transfer)) return {};
  if (context.on_gpu()) return gpu_need(quickest_gpu_path(transfer), multiprocessors_of(context), transfer);
  return {Division<R>(transfer, context.threads(), 0).bytes(),
          Division<R>(transfer, context.threads(), INT64_MAX).bytes()};
}

template <class R>
void run(Context& context, const Transfer<R>& transfer, Workspace workspace) {
  if (writes_nothing(transfer)) return;
  if (context.on_gpu())
    return run_gpu_path(context, quickest_gpu_path(transfer), multiprocessors_of(context), transfer,
                        workspace);
  Division<R>(transfer, context.threads(), workspace.bytes).run(context, workspace);
}

template Need need_of(const Context&, const Transfer<float>&);
template Need need_of(const Context&, const Transfer<double>&);
template void run(Context&, const Transfer<float>&, Workspace);
template void run(Context&, const Transfer<double>&, Workspace);

}  // namespace psk::atoms
