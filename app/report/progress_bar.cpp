#include "report/progress_bar.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "io.hpp"

namespace app {
namespace {

// Narrow enough for a small window. Spaces and carriage returns work on every terminal.
constexpr int bar_width = 25;
constexpr int line_width = 56;

}  // namespace

ProgressBar::ProgressBar(bool wanted) : visible_(wanted && isatty(STDERR_FILENO) == 1) { show(0); }

ProgressBar::~ProgressBar() {
  if (visible_) std::fputs(text("\r{:{}}\r", "", line_width).c_str(), stderr);
}

void ProgressBar::show(double done) {
  const int percent = static_cast<int>(100 * done);
  if (!visible_ || percent == percent_) return;
  percent_ = percent;
  std::string line =
      text("bands [{:{}}] {:3}%", std::string(percent * bar_width / 100, '#'), bar_width, percent);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  if (percent > 0) line += text(", {} s left", std::lround(elapsed.count() * (1 - done) / done));
  std::fputs(text("\r{:{}}", line, line_width).c_str(), stderr);
}

}  // namespace app
