#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace analysis::recording {

// One file of a recording. Whether it is gzipped makes no difference to its name or its text.
class File {
 public:
  // `origin` is the location as the user gave it; `relative` is empty when that is the file itself.
  File(std::string path, std::string origin, std::string relative);

  const std::string& path() const { return path_; }  // on disk; not for messages
  const std::string& origin() const { return origin_; }
  const std::string& relative() const { return relative_; }
  const std::string& name() const { return name_; }
  std::string folder() const;  // within the recording
  std::string shown() const;   // for messages

  // Enough of the start to tell the format.
  std::string_view head() const;
  bool head_has(std::string_view text) const { return head().find(text) != std::string_view::npos; }
  std::string text() const { return text(shown()); }
  std::string text(const std::string& shown_as) const;

 private:
  std::string path_;
  std::string origin_;
  std::string relative_;
  std::string name_;
  mutable std::string head_;
};

bool is_archive(const File& file);

// The files below a folder, by path, without hidden ones.
std::vector<File> list_files(const std::string& folder, const std::string& origin);

// The text with the user's part of every notebook pod's name replaced by a star.
std::string without_user_names(std::string text);

}  // namespace analysis::recording
