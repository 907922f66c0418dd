#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <simgrid/forward.h>

#include "sim/units.hpp"

namespace sim {

// All that is asked of SimGrid: max-min shares of links, and when transfers end. It has a clock of its own, which must
// be brought up to date before any change. Only one can ever be made in a process.
class LinkSolver {
 public:
  // Stands for any number of equal transfers, whose progress is the caller's to keep.
  class Aggregate {
   public:
    void resize(size_t transfers, Bandwidth most_each);
    Bandwidth rate() const;  // of them all, at the last solve()

   private:
    friend class LinkSolver;
    simgrid::kernel::resource::Action* action_ = nullptr;
  };

  // An end is the indices of the links that a transfer to or from it crosses.
  LinkSolver(const std::vector<Bandwidth>& links, const std::vector<std::vector<size_t>>& ends);
  LinkSolver(const LinkSolver&) = delete;
  ~LinkSolver();

  // `ended` is called from within run_until().
  simgrid::s4u::CommPtr start(size_t from, size_t to, Bytes size, Bandwidth most, std::function<void()> ended);
  void cancel(const simgrid::s4u::CommPtr& comm);
  // It crosses the links of this one end, and is empty at first.
  Aggregate aggregate(size_t from);

  void run_until(Time date);
  // Shares out the links, and gives the date at which the next transfer ends.
  Time solve();

 private:
  struct Platform;
  std::unique_ptr<Platform> platform_;
};

}  // namespace sim
