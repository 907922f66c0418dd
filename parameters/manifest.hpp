#pragma once

#include "parameters/section.hpp"

namespace models {

using Documents = std::vector<io::Node>;

// Another tool's YAML, as a file under `manifest` or in place under `inline`. `read` throws ValueError.
void declare_manifest(Section& section, const char* file_help, const char* inline_help,
                      const std::function<void(const Documents&)>& read);

// For readers of such YAML. Each throws ValueError with the node's line.
[[noreturn]] void refuse(const io::Node& node, const std::string& cause);
const io::Node& required(const io::Node& parent, const char* key);
int whole_number_of(const io::Node& node, int least, int most);

}  // namespace models
