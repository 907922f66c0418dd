#include "analysis/recording/file.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "io/archive.hpp"
#include "io/error.hpp"
#include "kubernetes/pod_names.hpp"

namespace analysis::recording {
namespace {

namespace fs = std::filesystem;

constexpr size_t head_size = 16384;

std::string without_byte_order_mark(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace

File::File(std::string path, std::string origin, std::string relative)
    : path_(std::move(path)),
      origin_(std::move(origin)),
      relative_(std::move(relative)),
      name_(fs::path(relative_.empty() ? origin_ : relative_).filename()) {
  if (name_.ends_with(".gz")) name_.resize(name_.size() - 3);
}

std::string File::folder() const { return fs::path(relative_).parent_path(); }

std::string File::shown() const {
  return relative_.empty() ? origin_ : (fs::path(origin_) / without_user_names(relative_)).string();
}

std::string_view File::head() const {
  if (head_.empty()) head_ = without_byte_order_mark(io::read_inflated_head(path_, head_size));
  return head_;
}

std::string File::text(const std::string& shown_as) const {
  return without_byte_order_mark(io::read_inflated(path_, shown_as));
}

std::vector<File> list_files(const std::string& folder, const std::string& origin) {
  std::vector<File> files;
  try {
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::follow_directory_symlink), end; at != end;
         ++at) {
      if (at->path().filename().string().starts_with('.')) {
        at.disable_recursion_pending();
      } else if (at->is_regular_file()) {
        files.emplace_back(at->path(), origin, at->path().lexically_relative(folder));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw io::InputError(fmt::format("{}: cannot list all of it: {}", origin, error.code().message()));
  }
  std::ranges::sort(files, {}, &File::relative);
  return files;
}

bool is_archive(const File& file) {
  constexpr size_t tar_magic_offset = 257;
  const std::string_view head = file.head();
  if (head.starts_with("PK\3\4") || (head.size() > tar_magic_offset && head.substr(tar_magic_offset, 5) == "ustar"))
    return true;
  const std::string& name = file.name();
  return name.ends_with(".tar") || name.ends_with(".tgz") || name.ends_with(".zip") ||
         name.find(".tar.") != std::string::npos;
}

std::string without_user_names(std::string text) {
  for (const std::string_view prefix : kubernetes::notebook_pod_prefixes) {
    for (size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at)) {
      at += prefix.size();
      text.replace(at, text.find_first_of("/\" ", at) - at, 1, '*');
    }
  }
  return text;
}

}  // namespace analysis::recording
