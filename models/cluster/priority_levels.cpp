#include "models/cluster/priority_levels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/random.hpp"

namespace models {
namespace {

// apis/flowcontrol/bootstrap/default.go, in the order of Level. The last three are leader-election, node-high and
// catch-all: no simulated request uses them, but they keep seats.
constexpr std::array<PriorityLevel::Rules, 7> stock_levels{
    {{30, 33, 64}, {40, 50, 128}, {100, 90, 128}, {20, 50, 128}, {10, 0, 0}, {40, 25, 0}, {5, 0, 0}}};
constexpr int all_shares = 245;
constexpr int hand_size = 6;
constexpr int longest_queue = 50;
constexpr double guessed_duration = 0.003;  // seconds that a request is charged until its real length is known

}  // namespace

std::vector<int> allocate_seats(std::span<const SeatClaim> claims, int seats) {
  // Each pass pins the claims that the last proportion left below their least, which can only lower it.
  double proportion = INFINITY;
  for (size_t pass = 0; pass < claims.size(); ++pass) {
    double left = seats;
    double targets = 0;
    for (const SeatClaim& claim : claims) {
      if (proportion * claim.target > claim.least) {
        targets += claim.target;
      } else {
        left -= claim.least;
      }
    }
    const double next = targets > 0 ? left / targets : 0;
    if (next >= proportion) break;
    proportion = next;
  }
  std::vector<int> shares;
  shares.reserve(claims.size());
  for (const SeatClaim& claim : claims)
    shares.push_back(static_cast<int>(std::lround(std::max(claim.least, proportion * claim.target))));
  return shares;
}

PriorityLevel::PriorityLevel(Rules rules, int nominal)
    : nominal_(nominal),
      least_(nominal - static_cast<int>(std::lround(nominal * (rules.lendable_percent / 100.0)))),
      limit_(nominal),
      queues_(rules.queues) {}

int PriorityLevel::widest_request() const {
  return std::max(1, std::min(static_cast<int>(std::ceil(0.15 * nominal_)), nominal_ / hand_size));
}

// Accounts are kept only for requests that had to wait. The others took nothing from anyone.
PriorityLevel::Request::Request(PriorityLevel& level, uint64_t flow, int seats) : level_(level), seats_(seats) {
  if (level.waiting_.empty() && level.has_room(seats)) {
    level.change_demand(seats);
    level.in_use_ += seats;
    state_ = State::seated;
    return;
  }
  Queue& queue = level.choose_queue(flow);
  if (queue.length >= longest_queue) return;
  level.change_demand(seats);
  state_ = State::queued;
  queue_ = &queue;
  virtual_arrival_ = level.virtual_time_;
  if (queue.requests++ == 0) {
    ++level.active_queues_;
    queue.virtual_time = level.virtual_time_;
  }
  if (queue.length++ == 0) level.waiting_.push_back(&queue);
  queue.queued_seats += seats;
  queue.line.push_back(*this);
  level.dispatch();
}

PriorityLevel::Request::~Request() {
  if (state_ == State::refused) return;
  level_.change_demand(-seats_);
  if (state_ == State::queued) {
    level_.take_from_line(*this);
  } else {
    level_.in_use_ -= seats_;
    if (queue_ != nullptr) queue_->virtual_time += seats_ * ((sim::now() - seated_at_).value - guessed_duration);
  }
  if (queue_ != nullptr && --queue_->requests == 0) --level_.active_queues_;
  level_.dispatch();
}

// Shuffle sharding: a flow always has the same few queues, and takes the one with the least work in it.
PriorityLevel::Queue& PriorityLevel::choose_queue(uint64_t flow) {
  sim::Stream dealer = sim::Seed(flow).stream();
  std::array<Queue*, hand_size> hand{};
  for (Queue*& card : hand) {
    Queue* dealt = nullptr;
    while (std::ranges::count(hand, dealt) > 0) dealt = &queues_[dealer.below(static_cast<uint32_t>(queues_.size()))];
    card = dealt;
  }
  std::ranges::rotate(hand, hand.begin() + static_cast<int>(arrivals_++ % hand_size));
  return **std::ranges::min_element(hand, {}, &Queue::queued_seats);
}

void PriorityLevel::take_from_line(Request& request) {
  Queue& queue = *request.queue_;
  request.unlink();
  queue.queued_seats -= request.seats_;
  if (--queue.length == 0) std::erase(waiting_, &queue);
}

void PriorityLevel::dispatch() {
  const auto first_of = [](const Queue* queue) -> Request& { return static_cast<Request&>(queue->line.next()); };
  const auto virtual_end = [&](const Queue* queue) {
    const Request& first = first_of(queue);
    return std::max(queue->virtual_time, first.virtual_arrival_) + first.seats_ * guessed_duration;
  };
  while (!waiting_.empty()) {
    Queue* queue = *std::ranges::min_element(waiting_, {}, virtual_end);
    Request& request = first_of(queue);
    if (!has_room(request.seats_)) return;
    queue->virtual_time = virtual_end(queue);
    take_from_line(request);
    in_use_ += request.seats_;
    request.state_ = Request::State::seated;
    request.seated_at_ = sim::now();
    request.wake();
  }
}

void PriorityLevel::set_limit(int seats) {
  limit_ = seats;
  dispatch();
}

void PriorityLevel::change_demand(int seats) {
  const double elapsed = (sim::now() - std::exchange(demand_changed_, sim::now())).value;
  demand_area_ += elapsed * demand_;
  squared_demand_area_ += elapsed * demand_ * demand_;
  if (active_queues_ > 0) virtual_time_ += elapsed * std::min(demand_, limit_) / active_queues_;
  demand_ += seats;
  highest_demand_ = std::max(highest_demand_, demand_);
}

SeatClaim PriorityLevel::claim() {
  constexpr double memory = 0.977;  // apf_controller.go, seatDemandSmoothingCoefficient
  change_demand(0);
  const double length = (sim::now() - std::exchange(period_began_, sim::now())).value;
  if (length > 0) {
    const double mean = std::exchange(demand_area_, 0) / length;
    const double variance = std::exchange(squared_demand_area_, 0) / length - mean * mean;
    const double envelope = mean + std::sqrt(std::max(variance, 0.0));
    smoothed_demand_ = std::max(envelope, memory * smoothed_demand_ + (1 - memory) * envelope);
    if (smoothed_demand_ < 1e-9) smoothed_demand_ = 0;  // or it would decay into slow subnormal numbers
  }
  const double least = std::max(least_, std::min(nominal_, std::exchange(highest_demand_, demand_)));
  return {least, std::max({least, smoothed_demand_, 1e-3})};
}

PriorityLevels::PriorityLevels(int max_in_flight) {
  levels_.reserve(stock_levels.size());
  for (const PriorityLevel::Rules& rules : stock_levels) {
    const auto nominal = static_cast<int>(std::ceil(1.0 * max_in_flight * rules.shares / all_shares));
    levels_.emplace_back(rules, nominal);
    seats_ += nominal;
  }
  rebalance();
}

void PriorityLevels::rebalance() {
  std::array<SeatClaim, stock_levels.size()> claims{};
  for (size_t i = 0; i < claims.size(); ++i) claims[i] = levels_[i].claim();
  if (std::ranges::equal(claims, claims_)) return;
  claims_.assign(claims.begin(), claims.end());
  const std::vector<int> seats = allocate_seats(claims, seats_);
  for (size_t i = 0; i < claims.size(); ++i) levels_[i].set_limit(seats[i]);
}

}  // namespace models
