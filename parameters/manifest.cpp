#include "parameters/manifest.hpp"

#include <cmath>

#include <fmt/core.h>

#include "io/file.hpp"
#include "io/text.hpp"

namespace models {

void declare_manifest(Section& section, const char* file_help, const char* inline_help,
                      const std::function<void(const Documents&)>& read) {
  struct File {
    std::string path;
    Documents documents;
  };
  const auto file = section.file("manifest", {file_help}, [](const std::string& path) {
    return File{path, io::parse_yaml_documents(io::read_file(path), path)};
  });
  section.custom("inline", Parameter::Kind::table, {inline_help}, [&](const io::Node& node) {
    if (section.has("manifest")) throw ValueError("is given beside manifest; remove one of the two");
    read({node});
  });
  try {
    if (file) read(file->documents);
  } catch (const ValueError& error) {
    section.reject("manifest", fmt::format("{}: {}", file->path, error.what()));
  }
}

void refuse(const io::Node& node, const std::string& cause) {
  throw ValueError(node.line > 0 ? fmt::format("line {}: {}", node.line, cause) : cause);
}

const io::Node& required(const io::Node& parent, const char* key) {
  if (parent[key].is_null()) refuse(parent, fmt::format("{} is missing here; add it", key));
  return parent[key];
}

int whole_number_of(const io::Node& node, int least, int most) {
  const std::optional<double> value = io::to_number(node.text);
  if (!value || *value != std::floor(*value) || *value < least || *value > most)
    refuse(node, fmt::format("{} is '{}'; it needs a whole number from {} to {}", node.key, node.text, least, most));
  return static_cast<int>(*value);
}

}  // namespace models
