#include "sim/random.hpp"

#include <bit>

#include <boost/random/uniform_int_distribution.hpp>
#include <pcg_random.hpp>

namespace sim {
namespace {

using State = std::array<uint64_t, 2>;

// The finalizer of SplitMix64: neighbouring keys become unrelated ones.
uint64_t scramble(uint64_t key) {
  key += 0x9e3779b97f4a7c15;
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9;
  key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
  return key ^ (key >> 31);
}

template <class Draw>
auto draw_from(State& state, Draw draw) {
  auto engine = std::bit_cast<pcg32>(state);
  const auto value = draw(engine);
  state = std::bit_cast<State>(engine);
  return value;
}

}  // namespace

Stream::Stream(uint64_t key) : state_(std::bit_cast<State>(pcg32(scramble(key), key))) {}

double Stream::uniform() {
  return draw_from(state_, [](pcg32& engine) { return (engine() + 0.5) * 0x1p-32; });
}

uint32_t Stream::below(uint32_t bound) {
  return draw_from(state_, boost::random::uniform_int_distribution<uint32_t>(0, bound - 1));
}

Seed Seed::operator/(uint64_t child) const { return Seed(scramble(scramble(key_) ^ child)); }

double stratified(Seed seed, uint32_t number) {
  constexpr int bits = 14;
  // Flips each bit or not, by a coin that depends on the bits above it.
  const auto scrambled = [](Seed coins, uint32_t value) {
    uint32_t result = value;
    for (int bit = 0; bit < bits; ++bit) result ^= (coins / bit / (value >> (bit + 1))).stream().below(2) << bit;
    return result;
  };
  const uint32_t shuffled = scrambled(seed / "order", number);
  uint32_t reversed = 0;
  for (int bit = 0; bit < bits; ++bit) reversed |= (shuffled >> bit & 1U) << (bits - 1 - bit);
  return (scrambled(seed / "place", reversed) + 0.5) / (1U << bits);
}

}  // namespace sim
