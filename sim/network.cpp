// SimGrid's solver costs at least O(n) whenever one of n transfers over a link starts or ends, so a thousand nodes that
// pull from one registry would cost O(n²). But while its destination's own link has room to spare, a transfer gets
// exactly the rate of every other such transfer from its source. They form a group, which SimGrid sees as one weighted
// transfer over the source's links, and which advances in virtual time as the jobs of a Cpu do. Once a destination's
// link might be the limit, its transfers leave their groups and SimGrid gets them one by one. No rate is approximated.
#include "sim/network.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>

#include "sim/link_solver.hpp"
#include "sim/waiting.hpp"

namespace sim {
namespace {

struct Transfer;
struct Place : Heap::Item {
  Transfer* transfer;
};

struct Group {
  Transfer& first() const { return *static_cast<Place*>(by_end.top().item)->transfer; }
  Transfer& tightest() const { return *static_cast<Place*>(by_allowance.top().item)->transfer; }
  Time first_end() const {
    return by_end.empty() ? Time::infinite() : updated + Duration{(by_end.top().key - sent) / rate};
  }

  LinkSolver::Aggregate aggregate;
  Heap by_end;        // the value of `sent` at which each is done
  Heap by_allowance;  // each one's equal part of its destination's link
  double rate = 0;    // of each member
  double sent = 0;    // by `updated`, to one that had been a member throughout
  Time updated;
};

struct Transfer {
  size_t from;
  size_t to;
  Waiter waiter;
  // While in flight it has a Comm or a group.
  simgrid::s4u::CommPtr comm;
  Group* group = nullptr;
  bool ended = false;
  double end = 0;
  Place by_end{{}, this};
  Place by_allowance{{}, this};
};

struct End {
  bool shares_links = false;
  Bandwidth most_each = Bandwidth::infinite();  // the least of its links
  bool own_links = true;                        // that no other end has
  int seen = 0;                                 // transfers, or a group, that SimGrid sees on its links
  std::vector<Transfer*> grouped;               // transfers to it, of which there are none while any is seen
};

}  // namespace

struct Network::Engine {
  explicit Engine(const Network& network) : ends(network.endpoints_.size()), solver(solver_for(network, ends)) {}

  // A link that limits each transfer alone becomes a bound on it.
  static LinkSolver solver_for(const Network& network, std::vector<End>& ends) {
    std::vector<int> users(network.links_.size());
    for (const std::vector<Link>& endpoint : network.endpoints_) {
      for (const Link link : endpoint) ++users[static_cast<size_t>(link)];
    }
    std::vector<std::vector<size_t>> shared(ends.size());
    for (size_t i = 0; i < ends.size(); ++i) {
      for (const Link link : network.endpoints_[i]) {
        const auto index = static_cast<size_t>(link);
        const auto& [bandwidth, sharing] = network.links_[index];
        if (sharing == Sharing::among_transfers) shared[i].push_back(index);
        ends[i].most_each = std::min(ends[i].most_each, bandwidth);
        ends[i].own_links &= users[index] == 1;
      }
      ends[i].shares_links = !shared[i].empty();
    }
    std::vector<Bandwidth> bandwidths;
    bandwidths.reserve(users.size());
    for (const auto& link : network.links_) bandwidths.push_back(link.first);
    return {bandwidths, shared};
  }

  void start(Transfer& transfer, Bytes size) {
    const End& to = ends[transfer.to];
    if (ends[transfer.from].shares_links && to.own_links && to.seen == 0 && transfer.from != transfer.to) {
      join(transfer, size);
    } else {
      ungroup(transfer.to);
      send(transfer, size);
    }
    ungroup(transfer.from);
  }

  void send(Transfer& transfer, Bytes size) {
    count_seen(transfer, 1);
    const Bandwidth most = std::min(ends[transfer.from].most_each, ends[transfer.to].most_each);
    transfer.comm = solver.start(transfer.from, transfer.to, size, most, [this, &transfer] {
      count_seen(transfer, -1);
      finish(transfer);
    });
  }

  void count_seen(const Transfer& transfer, int change) {
    ends[transfer.from].seen += change;
    ends[transfer.to].seen += change;
  }

  static void finish(Transfer& transfer) {
    transfer.ended = true;
    transfer.waiter.wake();
  }

  void cancel(Transfer& transfer) {
    if (transfer.group != nullptr) return leave(transfer);
    count_seen(transfer, -1);
    solver.cancel(transfer.comm);
  }

  void join(Transfer& transfer, Bytes size) {
    const auto [entry, is_new] = groups.try_emplace(transfer.from);
    Group& group = *(transfer.group = &entry->second);
    if (is_new) {
      group.aggregate = solver.aggregate(transfer.from);
      ++ends[transfer.from].seen;
    }
    if (group.by_end.empty()) group.sent = 0;
    group.updated = now();
    transfer.end = group.sent + size.value;
    group.by_end.push(transfer.end, joined++, transfer.by_end);
    group.by_allowance.push(0, 0, transfer.by_allowance);
    ends[transfer.to].grouped.push_back(&transfer);
    recount(group, transfer);
  }

  void leave(Transfer& transfer) {
    Group& group = *std::exchange(transfer.group, nullptr);
    group.by_end.erase(transfer.by_end);
    group.by_allowance.erase(transfer.by_allowance);
    std::erase(ends[transfer.to].grouped, &transfer);
    recount(group, transfer);
  }

  void recount(Group& group, const Transfer& changed) {
    group.aggregate.resize(group.by_end.size(), ends[changed.from].most_each);
    const End& to = ends[changed.to];
    for (Transfer* sibling : to.grouped) {
      Heap& allowances = sibling->group->by_allowance;
      allowances.erase(sibling->by_allowance);
      allowances.push(to.most_each.value / static_cast<double>(to.grouped.size()), 0, sibling->by_allowance);
    }
  }

  void ungroup(size_t destination) {
    for (const std::vector<Transfer*>& grouped = ends[destination].grouped; !grouped.empty();) {
      Transfer& transfer = *grouped.front();
      const Bytes left{transfer.end - transfer.group->sent};
      leave(transfer);
      send(transfer, left);
    }
  }

  void advance_groups() {
    for (auto& [source, group] : groups) {
      while (group.first_end() <= now()) {
        Transfer& transfer = group.first();
        leave(transfer);
        finish(transfer);
      }
      group.sent += group.rate * (now() - std::exchange(group.updated, now())).value;
    }
  }

  // Shares that leave out some links, and yet overfill none of them, are the shares with those links too.
  Time solve() {
    while (true) {
      Time next = solver.solve();
      std::optional<size_t> tight;
      for (auto& [source, group] : groups) {
        if (group.by_end.empty()) continue;
        group.rate = group.aggregate.rate().value / static_cast<double>(group.by_end.size());
        if (group.rate > group.by_allowance.top().key) tight = group.tightest().to;
        next = std::min(next, group.first_end());
      }
      if (!tight) return next;
      ungroup(*tight);
    }
  }

  std::vector<End> ends;
  LinkSolver solver;
  std::map<size_t, Group> groups;  // by source
  uint64_t joined = 0;
};

class Network::Flow {
 public:
  Flow(Network& network, Endpoint from, Endpoint to, Bytes size)
      : network_(network), transfer_{static_cast<size_t>(from), static_cast<size_t>(to)} {
    network_.catch_up();
    network_.engine_->start(transfer_, size);
  }
  Flow(const Flow&) = delete;

  ~Flow() {
    if (!transfer_.ended) network_.catch_up();
    if (!transfer_.ended) network_.engine_->cancel(transfer_);
  }

  bool await_ready() const { return false; }
  void await_suspend(std::coroutine_handle<> frame) { transfer_.waiter.suspend(frame); }
  void await_resume() const {}

 private:
  Network& network_;
  Transfer transfer_;
};

Network::Network() = default;

Network::~Network() {
  if (engine_) Kernel::current().network_ = nullptr;
}

Network::Link Network::add_link(Bandwidth bandwidth, Sharing sharing) {
  links_.emplace_back(bandwidth, sharing);
  return Link{links_.size() - 1};
}

Network::Endpoint Network::add_endpoint(std::vector<Link> links) {
  endpoints_.push_back(std::move(links));
  return Endpoint{endpoints_.size() - 1};
}

Task<> Network::transfer(Endpoint from, Endpoint to, Bytes size) {
  if (size.value < 1) co_return;
  if (!engine_) {
    engine_ = std::make_unique<Engine>(*this);
    Kernel::current().network_ = this;
  }
  Flow flow(*this, from, to, size);
  co_await flow;
}

// SimGrid is called only when the network changes or a transfer is due, never for local events.
void Network::catch_up() {
  // Days into a run, the time left to a transfer can round to nothing; SimGrid must still be moved past it.
  const double slack = !stale_ && now() >= next_date_ ? 2e-9 + now().value * 1e-15 : 0;
  engine_->solver.run_until(now() + Duration{slack});
  engine_->advance_groups();
  stale_ = true;
}

Time Network::find_next_date() {
  stale_ = false;
  return next_date_ = std::max(now(), engine_->solve());
}

}  // namespace sim
