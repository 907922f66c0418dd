#include "kubernetes/setting.hpp"

#include <cmath>
#include <set>

#include <fmt/core.h>

#include "io/error.hpp"
#include "io/text.hpp"
#include "parameters/manifest.hpp"

namespace kubernetes {
namespace {

using models::Unit;

std::optional<double> parse_quantity(const std::string& text, Unit unit) {
  // The API server rewrites 2000 as 2k, whatever the resource.
  if (const auto plain = io::to_number(text.ends_with('k') ? text.substr(0, text.size() - 1) + "e3" : text))
    return plain;
  try {
    return models::parse_value(text, unit);
  } catch (const models::ValueError&) {
    return std::nullopt;
  }
}

// Any quantity may be in thousandths, like CPU: the API server rewrites 1.1Gi as 1181116006400m.
Unit suffixes_for(const std::string& text) { return text.ends_with('m') ? Unit::cores : Unit::bytes; }

// Errors do not quote the value, because it may be a misplaced secret.
std::optional<double> amount(const Setting& setting, const std::string& text, Unit unit, double most,
                             std::string_view wanted) {
  if (!setting.given()) return std::nullopt;
  const auto value = parse_quantity(text, unit);
  if (!value) setting.fail(fmt::format("needs {}", wanted));
  if (*value < 0 || *value > most) setting.fail(fmt::format("is negative or far too large; it needs {}", wanted));
  return value;
}

std::optional<double> bytes(const Setting& setting, const std::string& text, Unit unit) {
  return amount(setting, text, unit, 0x1p47, "a size such as 4G or a number of bytes");
}

std::string located(const std::string& file, const io::Node& node) {
  return node.line == 0 ? file : fmt::format("{}:{}", file, node.line);
}

}  // namespace

double quantity_of(const io::Node& node) {
  const double value = parse_quantity(node.text, suffixes_for(node.text)).value_or(-1);
  if (value >= 0 && value <= 1e14) return value;
  models::refuse(node,
                 fmt::format("{}: '{}' is not a quantity; write it like 800, 750m or 200Mi", node.key, node.text));
}

void Setting::push(Source source) {
  if (!source.node->is_map() || !node().is_map()) sources_.clear();
  sources_.push_back(source);
}

Setting Setting::operator[](std::string_view key) const {
  Setting child;
  for (const Source& source : sources_) {
    if (const io::Node* found = source.node->find(key)) child.push({source.file, found});
  }
  return child;
}

Setting Setting::over(Setting base) const {
  for (const Source& source : sources_) base.push(source);
  return base;
}

std::vector<std::string> Setting::keys() const {
  std::set<std::string> keys;
  for (const Source& source : node().is_map() ? sources_ : std::vector<Source>{}) {
    for (const io::Node& child : source.node->children) {
      if (child.is_null()) {
        keys.erase(child.key);
      } else {
        keys.insert(child.key);
      }
    }
  }
  return {keys.begin(), keys.end()};
}

std::vector<Setting> Setting::items() const {
  std::vector<Setting> items;
  for (const std::string& key : keys()) items.push_back((*this)[key]);
  if (!node().is_list()) return items;
  for (const io::Node& item : node().children) items.emplace_back(item, file());
  return items;
}

const io::Node& Setting::node() const {
  static const io::Node absent;
  return sources_.empty() ? absent : *sources_.back().node;
}

std::string Setting::place() const { return file() == nullptr ? "" : located(file()->shown, node()); }

void Setting::fail(std::string_view cause) const {
  const std::string message = fmt::format("{}{}{}", node().key, node().key.empty() ? "" : ": ", cause);
  if (file() == nullptr) models::refuse(node(), message);
  throw io::InputError(located(file()->path, node()) + ": " + message);
}

std::optional<bool> Setting::flag() const {
  if (!given()) return std::nullopt;
  const auto value = io::to_flag(text());
  if (!value) fail("needs true or false");
  return value;
}

std::optional<double> Setting::number() const { return amount(*this, text(), Unit::number, 1e12, "a plain number"); }

std::optional<int> Setting::count() const {
  const auto value = amount(*this, text(), Unit::count, 1e8, "a whole number");
  if (value && *value != std::floor(*value)) fail("needs a whole number");
  return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

std::optional<sim::Cores> Setting::cores() const {
  const auto value = amount(*this, text(), Unit::cores, 1e6, "a CPU amount such as 2 or 500m");
  return value ? std::optional(sim::Cores{std::max(0.0, std::ceil(*value * 1000 - 1e-6)) / 1000}) : std::nullopt;
}

std::optional<sim::Bytes> Setting::kubernetes_bytes() const {
  const auto value = bytes(*this, text(), suffixes_for(text()));
  return value ? std::optional(sim::Bytes{std::max(0.0, std::ceil(*value - 1e-4))}) : std::nullopt;
}

std::optional<sim::Bytes> Setting::jupyterhub_bytes() const {
  const bool prefixed = !text().empty() && std::string_view("KMGT").find(text().back()) != std::string_view::npos;
  const auto value = bytes(*this, prefixed ? text() + 'i' : text(), Unit::bytes);
  return value ? std::optional(sim::Bytes{std::floor(*value)}) : std::nullopt;
}

}  // namespace kubernetes
