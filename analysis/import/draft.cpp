#include "analysis/import/draft.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "io/text.hpp"

namespace analysis::importing {
namespace {

constexpr size_t page_width = 116;

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

std::string comment_list(const char* heading, const std::vector<std::string>& sentences) {
  std::string out = sentences.empty() ? "" : fmt::format("#\n# {}\n", heading);
  for (const std::string& sentence : sentences) {
    std::string line = "#  -";
    for (const std::string& word : io::split(sentence, ' ')) {
      if (line.size() + word.size() >= page_width) out += std::exchange(line, "#   ") + '\n';
      line += ' ' + word;
    }
    out += line + '\n';
  }
  return out;
}

}  // namespace

Draft::Draft() {
  set("version", "1");
  for (const char* key : {"platform.preset", "cluster.preset", "images", "users"}) at(key);
}

Draft::Entry& Draft::at(const std::string& key) {
  Entry* entry = &root_;
  for (const std::string& name : models::split_key(key)) {
    const auto found = std::ranges::find(entry->children, name, &Entry::key);
    entry = found != entry->children.end() ? &*found : &entry->children.emplace_back(Entry{.key = name});
  }
  return *entry;
}

void Draft::set(const std::string& key, io::Node value, const std::string& remark) {
  Entry& entry = at(key);
  entry.value = std::move(value);
  entry.remark = remark;
}

void Draft::offer(const std::string& key, io::Node value, const std::string& remark) {
  set(key, std::move(value), remark);
  at(key).offered = true;
}

void Draft::assume(const std::vector<std::string>& keys, const std::string& sentence) {
  for (const std::string& key : keys) add_once(assumed_keys_, key);
  add_once(assumed_, sentence);
}

void Draft::leave_out(const std::string& sentence) { add_once(left_out_, sentence); }

bool Draft::Entry::blank() const { return !value && std::ranges::all_of(children, &Entry::blank); }
bool Draft::Entry::active() const { return value ? !offered : std::ranges::any_of(children, &Entry::active); }

void Draft::Entry::write(std::string& out, const std::string& indent) const {
  if (blank()) return;
  const bool switches_off = !active() && indent.find('#') == std::string::npos;
  const std::string margin = indent + (switches_off ? "# " : "");
  out += fmt::format("{}{}:{}{}\n", margin, key, value ? ' ' + io::to_flow_yaml(*value) : "",
                     remark.empty() ? "" : "  # " + remark);
  for (const Entry& child : children) child.write(out, margin + "  ");
}

std::string Draft::text(const std::string& title) const {
  std::string out = fmt::format("# {}\n{}{}\n", title, comment_list("Assumed, so check these first:", assumed_),
                                comment_list("Not used:", left_out_));
  std::string provenance = "\nprovenance:  # for `explain` and reports; delete the line of a value that you replace\n";
  for (const Entry& section : root_.children) {
    section.write(out, "");
    if (section.active() && !section.value) provenance += fmt::format("  {}: {{origin: imported}}\n", section.key);
  }
  for (const std::string& key : assumed_keys_) provenance += fmt::format("  {}: {{origin: assumed}}\n", key);
  return out + provenance;
}

Study Draft::load(const std::vector<std::string>& assignments) const {
  const std::string name = "imported scenario";
  models::Layers layers;
  layers.add({.name = name, .root = io::parse_yaml(text(""), name)});
  return Study::load(name, layers.with(assignments));
}

io::Node written(sim::Bytes bytes) {
  using Unit = std::pair<double, const char*>;
  for (const auto& [size, suffix] : {Unit{0x1p30, "Gi"}, {1e9, "G"}, {0x1p20, "Mi"}, {1e6, "M"}, {0x1p10, "Ki"}}) {
    if (std::fmod(bytes.value, size) == 0) return io::Node::scalar(fmt::format("{}{}", bytes.value / size, suffix));
  }
  return io::Node::scalar(fmt::format("{:.0f}{}", bytes.value, bytes.value < 1e6 ? "B" : ""));
}

io::Node written(sim::Cores cores) {
  const auto thousandths = std::llround(cores.value * 1000);
  return io::Node::scalar(thousandths % 1000 == 0 ? std::to_string(thousandths / 1000)
                                                  : fmt::format("{}m", thousandths));
}

io::Node written(int count) { return io::Node::scalar(std::to_string(count)); }

io::Node written(const std::vector<std::string>& names) {
  io::Node list = io::Node::list();
  for (const std::string& name : names) list.children.push_back(io::Node::scalar(name));
  return list;
}

void add_resources(io::Node& map, const models::ContainerResources& resources) {
  const auto add = [&](const char* part, const char* key, const auto& amount) {
    if (amount) map.entry(part).set(key, written(*amount));
  };
  add("requests", "cpu", resources.cpu_request);
  add("requests", "memory", resources.memory_request);
  add("requests", "gpus", resources.gpus);
  add("limits", "cpu", resources.cpu_limit);
  add("limits", "memory", resources.memory_limit);
}

}  // namespace analysis::importing
