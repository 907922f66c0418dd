#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sim {

// A stable name for a purpose or an entity: FNV-1a, since std::hash differs between standard libraries.
constexpr uint64_t key_of(std::string_view text) {
  uint64_t key = 0xcbf29ce484222325;
  for (const char c : text) key = (key ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return key;
}

class Stream {
 public:
  explicit Stream(uint64_t key);

  double uniform();  // in (0, 1)
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  bool chance(double probability) { return uniform() < probability; }
  uint32_t below(uint32_t bound);

 private:
  std::array<uint64_t, 2> state_;  // a pcg32, whose header is too heavy to include everywhere
};

// A path in a tree of independent streams: seed / replication / purpose / entity. What an entity draws does not
// depend on what any other drew, so two designs run with one seed meet the same users.
class Seed {
 public:
  Seed() = default;
  explicit Seed(uint64_t key) : key_(key) {}

  Seed operator/(uint64_t child) const;
  Seed operator/(std::string_view child) const { return *this / key_of(child); }
  Stream stream() const { return Stream(key_); }

 private:
  uint64_t key_ = 0;
};

// The number'th of a sequence of uniform draws that is stratified: the first 2, 4, 8 and so on fall one in each of as
// many equal parts. Sequences of different seeds are independent. Burley, "Practical Hash-based Owen Scrambling", 2020.
double stratified(Seed seed, uint32_t number);

}  // namespace sim
