#pragma once

#include <map>

#include "models/cluster/machine.hpp"

namespace models {

inline constexpr sim::Duration one_month = sim::hours(730);  // a twelfth of a year, as price lists count it

// The `cost` section: what the user pays, from the catalogue, their discount and their own price sheet.
struct PriceList {
  enum class Term { one_year, three_years };

  // Sets the machine's prices, with those of any GPUs that are attached to it.
  void price(Machine& machine) const;
  // Dollars an hour for one of `boot_disk`, `home_volume` or `shared_storage`. Nothing where there is no provider and
  // the sheet has no price: it is then part of the hardware.
  std::optional<double> storage(const std::string& item, sim::Bytes size) const;
  std::optional<double> load_balancer() const;
  std::optional<double> committed(const Machine& machine) const {
    return term == Term::one_year ? machine.prices.one_year : machine.prices.three_years;
  }
  // Whether another region's prices stand in for its own. They are those of the cheapest, so the bill is a lower bound.
  bool borrows_prices(const Machine& machine) const;

  std::map<std::string, double> sheet;
  double discount = 0;
  Term term{};
  std::optional<double> runs_per_month;
  // From `cluster`.
  std::string provider;  // empty for the user's own hardware
  std::string region;    // empty for the provider's default
};

void declare(Section& section, PriceList& prices);

}  // namespace models
