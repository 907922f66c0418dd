#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace io {

// The file's bytes. Throws InputError if it cannot be read or is larger than 1 GiB.
std::string read_file(const std::string& path);

// Lets write_file() replace a file that this process has read.
void allow_replacing(const std::string& path);

// Throws InputError if write_file() would fail or refuse, so that this is known before any work is done.
void check_writable(const std::string& path);

// Writes the file whole or not at all, creating its folder. A file that it replaces keeps its mode. Refuses to replace
// a file that this process has read.
void write_file(const std::string& path, std::string_view bytes);

// The same for several files, by path: all are written before any replaces its old self. One with no bytes is removed.
void write_files(const std::map<std::string, std::optional<std::string_view>>& files);

// Tells `note` of every file that read_file reads on this thread, for as long as it lives. One at a time.
class ReadLog {
 public:
  using Note = std::function<void(const std::string& path, std::string_view bytes)>;

  explicit ReadLog(Note note);
  ~ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;
};

}  // namespace io
