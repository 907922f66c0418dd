#pragma once

#include <string>
#include <vector>

#include "analysis/study/study.hpp"
#include "io/text.hpp"

namespace analysis::importing {

using io::counted;
// The scenario as it is being written: values, each with a remark, under a list of what is assumed and not used.
// Keys are dotted, as for --set. A value counts as imported unless it is declared assumed.
class Draft {
 public:
  Draft();

  // The value is written on one line.
  void set(const std::string& key, io::Node value, const std::string& remark = "");
  void set(const std::string& key, const std::string& text, const std::string& remark = "") {
    set(key, io::Node::scalar(text), remark);
  }
  // A line that is commented out, for the user to switch on.
  void offer(const std::string& key, io::Node value, const std::string& remark);
  void remark(const std::string& key, const std::string& text) { at(key).remark = text; }
  // One more entry in a value that is a map.
  void add(const std::string& key, const char* name, io::Node value) { at(key).value->set(name, std::move(value)); }
  void add(const std::string& key, const char* name, const char* text) { add(key, name, io::Node::scalar(text)); }

  void assume(const std::vector<std::string>& keys, const std::string& sentence);
  void leave_out(const std::string& sentence);

  std::string text(const std::string& title) const;
  // What the text loads as, with these values on top. Throws io::InputError.
  Study load(const std::vector<std::string>& assignments = {}) const;

 private:
  struct Entry {
    std::string key;
    std::optional<io::Node> value;
    std::string remark;
    bool offered = false;
    std::vector<Entry> children;

    bool blank() const;
    bool active() const;
    void write(std::string& out, const std::string& indent) const;
  };

  Entry& at(const std::string& key);

  Entry root_;
  std::vector<std::string> assumed_keys_;
  std::vector<std::string> assumed_;
  std::vector<std::string> left_out_;
};

// Exact, in the largest unit that keeps them so.
io::Node written(sim::Bytes bytes);
io::Node written(sim::Cores cores);
io::Node written(int count);
io::Node written(const std::vector<std::string>& names);
// `requests` and `limits`, added to a map.
void add_resources(io::Node& map, const models::ContainerResources& resources);

}  // namespace analysis::importing
