#pragma once

#include <map>
#include <string>
#include <vector>

namespace cli {

// The folder of --out. It holds the whole output of one command, beside any files of the user's own.
class OutputFolder {
 public:
  // Throws io::InputError, and changes nothing, if the folder cannot be written, holds another command's output, or has
  // a file with one of the `names` that is not as this program left it.
  OutputFolder(std::string path, const std::string& command, const std::vector<std::string>& names = {});

  // Replaces the earlier output with these files, by name: all of it or none.
  void replace(const std::map<std::string, std::string>& files) const;

 private:
  void require_ours(const std::string& name) const;

  std::string path_;
  std::vector<std::string> ours_;
};

}  // namespace cli
