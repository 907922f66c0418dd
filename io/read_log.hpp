#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace io {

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
