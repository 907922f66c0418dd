#include <chrono>
#include <cmath>
#include <memory>
#include <optional>

#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.hpp"

namespace cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

class ProgressLine {
 public:
  void show(size_t done, size_t total) {
    const Clock::time_point now = Clock::now();
    if (done >= total) {
      if (drawn_) draw("");
      *this = {};
      return;
    }
    if (now - started_ < 500ms || (drawn_ && now - *drawn_ < 200ms) || done == 0) return;
    drawn_ = now;
    const double share = static_cast<double>(done) / static_cast<double>(total);
    const double left = std::chrono::duration<double>(now - started_).count() * (1 - share) / share;
    const bool long_wait = left > 100;
    draw(fmt::format("[{:<20}] {:.0f}%, about {:.0f} {} left", std::string(static_cast<size_t>(20 * share), '#'),
                     std::floor(100 * share), std::ceil(long_wait ? left / 60 : left), long_wait ? "min" : "s"));
  }

 private:
  // The cursor goes back to the start, so that an error or the shell's prompt replaces the line.
  static void draw(const std::string& text) { std::fprintf(stderr, "\r%-50s\r", text.c_str()); }

  Clock::time_point started_ = Clock::now();
  std::optional<Clock::time_point> drawn_;
};

}  // namespace

Progress progress_on_terminal() {
  if (isatty(STDERR_FILENO) == 0) return [](size_t /*done*/, size_t /*total*/) {};
  return [line = std::make_shared<ProgressLine>()](size_t done, size_t total) { line->show(done, total); };
}

}  // namespace cli
