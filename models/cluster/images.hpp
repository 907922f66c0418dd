#pragma once

#include <deque>
#include <list>

#include "parameters/section.hpp"
#include "sim/network.hpp"
#include "sim/process.hpp"
#include "sim/token_bucket.hpp"
#include "sim/waiting.hpp"

namespace models {

struct ImageConfig {
  std::string name;
  std::string reference;
  sim::Bytes size;
  sim::Bytes download_size;
  int layers = 1;
  std::optional<size_t> base;
  sim::RandomDuration startup;
};
void declare_images(Section& root, std::vector<ImageConfig>& images);

struct PullConfig {
  // The registry
  sim::Bandwidth registry_bandwidth;
  sim::Bandwidth egress_bandwidth;
  sim::Bandwidth connection_bandwidth;
  sim::RandomDuration round_trip;
  std::optional<int> limit;
  sim::Duration limit_window;
  // Each node
  int parallel_pulls = 1;
  int parallel_downloads = 0;
  double qps = 0;
  int burst = 0;
  sim::Bandwidth unpack_rate;
  sim::Bandwidth disk_bandwidth;
  double dirty_share = 0;
  bool pre_puller = false;
};
void declare(Section& section, PullConfig& config);

// What all nodes pull from, and what the cluster knows of its images.
class Registry {
 public:
  struct Layer {
    sim::Bytes compressed;
    sim::Bytes unpacked;
  };

  Registry(const PullConfig& pulls, const std::vector<ImageConfig>& all_images, sim::Network& links);

  // Counts a pull against the limit of the cluster's one outbound address.
  bool admit_pull();

  const PullConfig& config;
  const std::vector<ImageConfig>& images;
  sim::Network& network;
  sim::Network::Endpoint endpoint;
  sim::Network::Endpoint page_cache;  // where writes to a disk come from
  std::vector<Layer> layers;
  std::vector<std::vector<size_t>> layers_of;  // by image, base first
  std::vector<int> holders;                    // by image: the nodes that have it
  int refused = 0;
  int outages = 0;  // in progress

 private:
  std::deque<sim::Time> recent_pulls_;
};

// One node's images, and the pulls that bring them. A pull goes on after the pod that wanted it is gone.
class ImageStore {
 public:
  ImageStore(Registry& registry, sim::Network::Endpoint link, sim::Network::Endpoint disk, sim::Bytes memory,
             std::function<void()> on_new_image);
  ~ImageStore();

  bool has(size_t image) const { return present_[image]; }
  void preload(size_t image);
  // Of the images that are here, and of those with one more.
  sim::Bytes size() const { return size_; }
  sim::Bytes size_with(size_t image) const;
  // Removes images that are not `in_use`, oldest first, until the rest fit in `room`.
  void collect(const std::vector<bool>& in_use, sim::Bytes room);
  // Retries with the kubelet's back-off until the image is here.
  sim::Task<> pull(size_t image, sim::Seed seed);

 private:
  enum class Stage { absent, downloading, downloaded, unpacking, present };
  struct Attempt {
    bool succeeded = false;
    sim::Condition ended;
  };

  sim::Task<> attempt(size_t image, sim::Duration round_trip, std::shared_ptr<Attempt> result);
  sim::Task<> download(size_t layer);
  sim::Task<> unpack(size_t layer);
  void start(sim::Task<> task);
  void add(size_t image);

  Registry& registry_;
  sim::Network::Endpoint link_;
  sim::Network::Endpoint disk_;
  std::function<void()> on_new_image_;
  sim::Bytes dirty_limit_;
  sim::Bytes dirty_;
  sim::Time dirty_at_;
  std::vector<bool> present_;
  std::vector<size_t> by_age_;  // of the present images
  std::vector<int> holders_;    // by layer: the present images that have it
  std::vector<int> pulling_;    // by layer: the pulls in progress that need it
  sim::Bytes size_;
  std::vector<Stage> stages_;
  sim::TokenBucket tokens_;
  sim::Semaphore pulls_;
  sim::Semaphore downloads_;
  sim::Condition progressed_;
  std::list<sim::Process> work_;  // last, so that it is cancelled first
};

}  // namespace models
