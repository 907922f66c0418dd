#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace sim {

// How fast each of n jobs runs on cores that they share with a steady load.
//
// Such a load is really many short jobs, which now and then fill the cores although on average they do not. So a job
// is slowed before n reaches the cores left over. These speeds are its mean under Poisson arrivals of the others, with
// which the mean stay of a job is exactly that of simulating them all, whatever their sizes.
class JobSpeeds {
 public:
  explicit JobSpeeds(double cores) : cores_(cores), left_(cores) {}

  // It is served in full, except that jobs always keep a little of the cores.
  void set_background(double cores);

  // In cores, for one job or more.
  double of(std::size_t jobs) {
    if (jobs > uneven_) return std::min(1.0, left_ / static_cast<double>(jobs));
    if (jobs > known_.size()) extend(jobs);
    return known_[jobs - 1];
  }

 private:
  void extend(std::size_t jobs);

  double cores_;
  double left_;
  std::size_t uneven_ = 0;     // the most jobs with which a core can be idle at times; 0 without a background
  std::vector<double> known_;  // of 1 job, 2 jobs and so on
  double weight_ = 0;          // G of the last of them
};

}  // namespace sim
