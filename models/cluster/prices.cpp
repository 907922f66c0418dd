#include "models/cluster/prices.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/csv.hpp"
#include "io/text.hpp"

namespace models {
namespace {

constexpr std::array priced_items{"boot_disk", "home_volume", "shared_storage", "load_balancer"};
constexpr std::array price_kinds{std::pair{"", &MachinePrices::on_demand}, std::pair{" spot", &MachinePrices::spot},
                                 std::pair{" 1y", &MachinePrices::one_year},
                                 std::pair{" 3y", &MachinePrices::three_years}};

io::Node read_price_sheet(std::string_view text, const std::string& name) {
  const auto table = io::CsvTable::read(text, name, {"item", "price"});
  const size_t item = *table.column("item");
  const size_t price = *table.column("price");
  io::Node sheet = io::Node::map();
  for (io::CsvTable::Row row : table.rows()) {
    if (sheet.find(row.cells[item]) != nullptr) table.fail(row, item, "is listed twice; keep one of its prices");
    row.cells[price] = io::replaced(row.cells[price], "$", "");
    sheet.set(row.cells[item], io::Node::scalar(fmt::format("{}", table.number(row, price))));
  }
  return sheet;
}

void check_item(std::string item) {
  if (std::ranges::count(priced_items, item) > 0 || item.starts_with("gpu ")) return;
  for (const auto& [suffix, price] : price_kinds) {
    if (item.ends_with(suffix)) item.resize(item.size() - std::string_view(suffix).size());
  }
  if (find_machine(item)) return;
  Names known(priced_items.begin(), priced_items.end());
  for (const Machine& machine : all_machines()) known.push_back(machine.type);
  index_of(item, known);
}

std::optional<double> fact(const io::Node& node) { return io::to_number(node.text); }

}  // namespace

void declare(Section& section, PriceList& prices) {
  section.table("prices",
                {"Your own prices, as a map or a CSV file with the columns item and price. Items are machine types "
                 "(also with spot, 1y or 3y after a space), gpu MODEL and load_balancer, by the hour; and boot_disk, "
                 "home_volume and shared_storage, by the GiB and month."},
                read_price_sheet, [&](const io::Node& sheet) {
                  for (const io::Node& entry : sheet.children) {
                    check_item(entry.key);
                    const double price = prices.sheet[entry.key] = parse_value(entry.text, Unit::dollars);
                    if (price < 0) throw ValueError(entry.key + " has a price below zero");
                  }
                });
  section.field(
      "discount", prices.discount,
      {"Negotiated, off the catalogue's prices. Not off spot machines, the cluster fee or prices of your own.",
       "0",
       "list prices",
       {.unit = Unit::share}});
  section.choice("term", prices.term, {"1y", "3y"}, {"Of commitments.", "3y", "the one term with prices for AWS"});
  section.field(
      "runs_per_month", prices.runs_per_month,
      {"How often the load comes. If absent, 22 for that of one day, and otherwise back to back.", {.positive = true}});
}

bool PriceList::borrows_prices(const Machine& machine) const {
  if (region.empty() || machine.own_price || machine.is_managed() || sheet.contains(machine.type)) return false;
  const Names regions = priced_regions(machine.provider);
  const bool central_only =
      machine.family.ends_with("-custom") || (machine.gpus > 0 && machine.family.starts_with("n1-"));
  return region != regions.front() && (regions.size() == 1 || central_only);
}

void PriceList::price(Machine& machine) const {
  const bool attached = machine.gpus > 0 && machine.family.starts_with("n1-");
  const io::Node& gpus = provider_facts("gcp")["attached_gpus"];
  if (attached && machine.gpu_model.empty()) machine.gpu_model = gpus.children.front().key;
  if (machine.own_price || machine.is_managed() || machine.type.empty()) return;
  if (!region.empty() && !borrows_prices(machine)) machine.prices = list_prices(machine, region);

  const std::optional<double> each_gpu = fact(gpus[machine.gpu_model]);
  const auto own_gpu = sheet.find("gpu " + machine.gpu_model);
  for (const auto& [suffix, member] : price_kinds) {
    std::optional<double>& price = machine.prices.*member;
    const double paid = member == &MachinePrices::spot ? 1 : 1 - discount;
    if (price) *price *= paid;
    if (const auto own = sheet.find(machine.type + suffix); own != sheet.end()) price = own->second;
    if (!attached || !price) continue;
    // An attached GPU has only its on-demand price here, so a spot or committed one is not priced too low.
    if (own_gpu != sheet.end()) {
      *price += machine.gpus * own_gpu->second;
    } else {
      price = each_gpu ? std::optional(*price + machine.gpus * *each_gpu * paid) : std::nullopt;
    }
  }
}

std::optional<double> PriceList::storage(const std::string& item, sim::Bytes size) const {
  const double hours = one_month / sim::hours(1);
  double gib = size / sim::gibibytes(1);
  if (const auto own = sheet.find(item); own != sheet.end()) return gib * own->second / hours;
  const io::Node& facts = provider_facts(provider)[item];
  if (facts.is_null()) return std::nullopt;
  gib = std::max(gib, fact(facts["least"]).value_or(0));
  if (!facts["tiers"].is_null()) gib = std::exp2(std::ceil(std::log2(gib)));
  return gib * fact(facts["regions"][region]).value_or(*fact(facts["price"])) * (1 - discount) / hours;
}

std::optional<double> PriceList::load_balancer() const {
  if (const auto own = sheet.find("load_balancer"); own != sheet.end()) return own->second;
  const auto price = fact(provider_facts(provider)["load_balancer"]["price"]);
  return price ? std::optional(*price * (1 - discount)) : std::nullopt;
}

}  // namespace models
