// A scenario's memory on a context's device.
#pragma once

#include "permute/scenario.hpp"
#include "psikern/buffer.hpp"
#include "psikern/permute.hpp"

namespace test {

class Staged {
 public:
  Staged(psikern::context& ctx, Scenario scenario, Random& random)
      : ctx_(&ctx),
        scenario_(std::move(scenario)),
        from_(scenario_.input(random)),
        before_(scenario_.output(random)),
        in_(ctx, from_.size(), from_),
        out_(ctx, before_.size(), before_) {}

  psikern_array in() const { return scenario_.in_at(in_.data()); }
  psikern_array out() { return scenario_.out_at(out_.data()); }
  psikern::permutation plan() { return {in(), scenario_.axes, out()}; }
  psikern::permute_item item(const psikern::permutation& plan) {
    return {plan.handle(), in().data, out().data};
  }

  void permute() { psikern::permute(*ctx_, in(), scenario_.axes, out(), scenario_.alpha, scenario_.beta); }
  void permute(const psikern::permutation& plan) {
    psikern::permute_planned(*ctx_, plan, in().data, out().data, scenario_.alpha, scenario_.beta);
  }

  testing::AssertionResult is_right() const { return scenario_.gives(from_, before_, out_.download(*ctx_)); }

 private:
  psikern::context* ctx_;
  Scenario scenario_;
  std::vector<char> from_, before_;
  psikern::buffer<char> in_, out_;
};

}  // namespace test
