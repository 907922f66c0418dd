#pragma once

#include <algorithm>
#include <utility>

#include "sim/kernel.hpp"
#include "sim/random.hpp"

namespace models {

// The pause before each new try, as JupyterHub's utils.exponential_backoff makes it.
class BackOff {
 public:
  sim::Sleep pause(sim::Stream& jitter) {
    return sim::sleep(std::exchange(longest_, std::min(longest_ * 2, sim::seconds(5))) * jitter.uniform());
  }

 private:
  sim::Duration longest_ = sim::seconds(0.2);
};

}  // namespace models
