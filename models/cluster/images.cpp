#include "models/cluster/images.hpp"

#include "models/cluster/doubts.hpp"

namespace models {

void declare_images(Section& root, std::vector<ImageConfig>& images) {
  root.collection("images", "Container images, by name.", images, [&](Section& section, ImageConfig& image) {
    section.field("size", image.size,
                  {"Unpacked, as nodes report it, with its base.", {.most = 1e12, .bears_on = "wait.pull"}});
    section.field("reference", image.reference, {"Its name in a registry, for the pre-puller that `size` writes."});
    std::optional<sim::Bytes> download;
    section.field("download_size", download,
                  {"Compressed, with its base; a third of size is assumed if absent.", {.most = 1e12}});
    image.download_size = download.value_or(image.size / 3);
    section.field("layers", image.layers,
                  {"Equal layers above the base. With one, download and unpacking cannot overlap.",
                   "1",
                   assumed,
                   {.most = 127, .positive = true}});
    Names earlier = names_of(images);
    earlier.pop_back();
    image.base = section.reference("base", earlier, {"An image listed earlier, whose layers it shares."});
    if (image.base && section.sound() &&
        (images[*image.base].size > image.size || images[*image.base].download_size > image.download_size)) {
      section.reject("base", "is larger than this image, whose sizes must include it");
    }
    section.field("startup", image.startup,
                  {"From container start until the program answers, on a node with CPU to spare.",
                   "{lognormal: {median: 4s, sigma: 0.25}}",
                   assumed,
                   {.fit = true, .bears_on = "wait.start", .doubt = doubt::program_start}});
  });
}

void declare(Section& section, PullConfig& config) {
  const char* kubelet = "kubelet apis/config/v1beta1/defaults.go";
  const auto bandwidth = [&](const char* key, sim::Bandwidth& target, const char* help, const char* fallback,
                             Doubt doubt, const char* source = nullptr) {
    section.field(key, target, {help, fallback, source, {.least = 1e3, .bears_on = "wait.pull", .doubt = doubt}});
  };
  bandwidth("registry", config.registry_bandwidth, "What the registry serves to all nodes together.", "40Gbit/s",
            doubt::network);
  bandwidth("egress", config.egress_bandwidth, "The NAT gateway or uplink that all nodes share.", "5Gbit/s",
            doubt::network);
  bandwidth("connection", config.connection_bandwidth, "The most that one layer's download gets.", "50MB/s",
            doubt::network);
  section.field("round_trip", config.round_trip,
                {"Checking an image with the registry, even a cached one under pull policy Always.",
                 "0.4s",
                 "the mean of 600 in Red Hat's 300-user test",
                 {.most = 600, .bears_on = "wait.pull"}});
  section.field("limit", config.limit,
                {"Pulls that the registry allows the cluster in limit_window.", {.positive = true}});
  section.field("limit_window", config.limit_window,
                {"The period of that limit.", "6h", "Docker Hub, 2021", {.positive = true}});
  section.field("parallel", config.parallel_pulls,
                {"Pulls at once on a node: 1 for serializeImagePulls, or unlimited.",
                 "1",
                 kubelet,
                 {.positive = true, .unlimited = true}});
  section.field("parallel_layers", config.parallel_downloads,
                {"Layer downloads at once on a node.", "3", "containerd", {.positive = true}});
  section.field("qps", config.qps, {"Pulls a second on a node, beyond which they fail; 0 for no limit.", "5", kubelet});
  section.field("burst", config.burst, {"Pulls at once before qps applies.", "10", kubelet, {.positive = true}});
  bandwidth("unpack", config.unpack_rate, "Unpacked bytes that one pull writes.", "166MB/s", doubt::node_disk,
            "fitted on GKE pulls: docs/models/images.md");
  bandwidth("disk", config.disk_bandwidth, "Write throughput of a node's disk.", "170MB/s", doubt::node_disk);
  section.field("page_cache", config.dirty_share,
                {"The part of memory that absorbs writes before the disk slows them.",
                 "15%",
                 "Linux: midway between dirty_background_ratio and dirty_ratio",
                 {.unit = Unit::share}});
  section.field("pre_puller", config.pre_puller,
                {"A DaemonSet pulls every image in turn on each new node. See also a pool's pre_pull.", "false"});
}

Registry::Registry(const PullConfig& pulls, const std::vector<ImageConfig>& all_images, sim::Network& links)
    : config(pulls),
      images(all_images),
      network(links),
      endpoint(links.add_endpoint({links.add_link(pulls.registry_bandwidth), links.add_link(pulls.egress_bandwidth),
                                   links.add_link(pulls.connection_bandwidth, sim::Network::Sharing::per_transfer)})),
      page_cache(links.add_endpoint({})),
      holders(all_images.size()) {
  for (const ImageConfig& image : images) {
    const ImageConfig none;
    const ImageConfig& base = image.base ? images[*image.base] : none;
    std::vector<size_t> own = image.base ? layers_of[*image.base] : std::vector<size_t>{};
    for (int i = 0; i < image.layers; ++i) {
      own.push_back(layers.size());
      layers.push_back(
          {(image.download_size - base.download_size) / image.layers, (image.size - base.size) / image.layers});
    }
    layers_of.push_back(std::move(own));
  }
}

bool Registry::admit_pull() {
  if (outages > 0) return false;
  if (!config.limit) return true;
  while (!recent_pulls_.empty() && recent_pulls_.front() + config.limit_window <= sim::now()) recent_pulls_.pop_front();
  if (std::ssize(recent_pulls_) >= *config.limit) {
    ++refused;
    return false;
  }
  recent_pulls_.push_back(sim::now());
  return true;
}

ImageStore::ImageStore(Registry& registry, sim::Network::Endpoint link, sim::Network::Endpoint disk, sim::Bytes memory,
                       std::function<void()> on_new_image)
    : registry_(registry),
      link_(link),
      disk_(disk),
      on_new_image_(std::move(on_new_image)),
      dirty_limit_(memory * registry.config.dirty_share),
      present_(registry.images.size()),
      holders_(registry.layers.size()),
      pulling_(registry.layers.size()),
      stages_(registry.layers.size()),
      tokens_(registry.config.qps, registry.config.burst),
      pulls_(registry.config.parallel_pulls),
      downloads_(registry.config.parallel_downloads) {}

ImageStore::~ImageStore() {
  for (size_t image = 0; image < present_.size(); ++image) registry_.holders[image] -= present_[image] ? 1 : 0;
}

void ImageStore::preload(size_t image) {
  for (const size_t layer : registry_.layers_of[image]) stages_[layer] = Stage::present;
  add(image);
}

sim::Bytes ImageStore::size_with(size_t image) const {
  sim::Bytes size = size_;
  for (const size_t layer : registry_.layers_of[image])
    size += holders_[layer] == 0 ? registry_.layers[layer].unpacked : sim::Bytes{};
  return size;
}

void ImageStore::collect(const std::vector<bool>& in_use, sim::Bytes room) {
  for (const size_t image : std::vector(by_age_)) {
    if (size_ <= room || in_use[image]) continue;
    present_[image] = false;
    --registry_.holders[image];
    std::erase(by_age_, image);
    for (const size_t layer : registry_.layers_of[image]) {
      if (--holders_[layer] > 0) continue;
      size_ -= registry_.layers[layer].unpacked;
      if (pulling_[layer] == 0) stages_[layer] = Stage::absent;
    }
  }
}

void ImageStore::add(size_t image) {
  if (present_[image]) return;
  size_ = size_with(image);
  for (const size_t layer : registry_.layers_of[image]) ++holders_[layer];
  by_age_.push_back(image);
  present_[image] = true;
  ++registry_.holders[image];
  on_new_image_();
}

void ImageStore::start(sim::Task<> task) {
  work_.remove_if([](const sim::Process& process) { return !process.running(); });
  work_.emplace_back(std::move(task));
}

sim::Task<> ImageStore::pull(size_t image, sim::Seed seed) {
  sim::Stream stream = seed.stream();
  for (sim::Duration back_off = sim::seconds(10);; back_off = std::min(back_off * 2, sim::minutes(5))) {
    const auto result = std::make_shared<Attempt>();
    start(attempt(image, registry_.config.round_trip.sample(stream), result));
    co_await result->ended.wait();
    if (result->succeeded) co_return;
    co_await sim::sleep(back_off * stream.uniform(1, 1.5));
  }
}

sim::Task<> ImageStore::attempt(size_t image, sim::Duration round_trip, std::shared_ptr<Attempt> result) {
  sim::Semaphore::Ticket turn(pulls_);
  co_await turn;
  if (tokens_.try_take() && registry_.admit_pull()) {
    co_await sim::sleep(round_trip);
    for (const size_t layer : registry_.layers_of[image]) {
      ++pulling_[layer];
      if (stages_[layer] != Stage::absent) continue;
      stages_[layer] = Stage::downloading;
      start(download(layer));
    }
    // Layers unpack in order while later ones download. Whichever pull reaches a layer first unpacks it.
    for (const size_t layer : registry_.layers_of[image]) {
      while (stages_[layer] != Stage::present) {
        if (stages_[layer] == Stage::downloaded) {
          co_await unpack(layer);
        } else {
          co_await progressed_.wait();
        }
      }
    }
    for (const size_t layer : registry_.layers_of[image]) --pulling_[layer];
    add(image);
    result->succeeded = true;
  }
  result->ended.notify_all();
}

sim::Task<> ImageStore::download(size_t layer) {
  sim::Semaphore::Ticket turn(downloads_);
  co_await turn;
  co_await registry_.network.transfer(registry_.endpoint, link_, registry_.layers[layer].compressed);
  stages_[layer] = Stage::downloaded;
  progressed_.notify_all();
}

// One core unpacks into the page cache. Only what overflows it waits for the disk.
sim::Task<> ImageStore::unpack(size_t layer) {
  stages_[layer] = Stage::unpacking;
  const sim::Bytes size = registry_.layers[layer].unpacked;
  const sim::Time unpacked = sim::now() + size / registry_.config.unpack_rate;
  const sim::Bytes flushed = registry_.config.disk_bandwidth * (sim::now() - dirty_at_);
  dirty_ = std::max(dirty_ - flushed, sim::Bytes{}) + size;
  dirty_at_ = sim::now();
  co_await registry_.network.transfer(registry_.page_cache, disk_, std::min(size, dirty_ - dirty_limit_));
  co_await sim::sleep_until(unpacked);
  stages_[layer] = Stage::present;
  progressed_.notify_all();
}

}  // namespace models
