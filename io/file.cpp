#include "io/file.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <mutex>
#include <random>
#include <set>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/error.hpp"
#include "io/read_log.hpp"

namespace io {
namespace {

constexpr size_t largest_file = size_t{1} << 30;

// The identities of the files read so far, so that another spelling of a path or a link to it is still caught.
class Inputs {
 public:
  void add(const struct stat& file) {
    const std::lock_guard lock(mutex_);
    seen_.insert(identity(file));
  }
  bool contains(const struct stat& file) {
    const std::lock_guard lock(mutex_);
    return seen_.contains(identity(file));
  }

 private:
  // With the time of change, because the inode of a deleted file is given out again.
  using Identity = std::tuple<dev_t, ino_t, time_t, long>;
  static Identity identity(const struct stat& file) {
    return {file.st_dev, file.st_ino, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
  }

  std::mutex mutex_;
  std::set<Identity> seen_;
} inputs;

thread_local ReadLog::Note note_read;

// Holds back Ctrl-C, so that no temporary file is left behind.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool put(const std::string& path, const char* mode, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  const bool written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && written;
}

}  // namespace

ReadLog::ReadLog(Note note) { note_read = std::move(note); }
ReadLog::~ReadLog() { note_read = nullptr; }

std::string read_file(const std::string& path) {
  const auto failure = [&] { return InputError(fmt::format("{}: cannot read it: {}", path, std::strerror(errno))); };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) throw failure();
  inputs.add(status);
  std::string bytes;
  std::array<char, 65536> block;
  while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (std::max(bytes.size() + count, static_cast<size_t>(status.st_size)) > largest_file) {
      throw InputError(fmt::format("{}: larger than the limit of 1 GiB", path));
    }
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) throw failure();
  if (note_read) note_read(path, bytes);
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  const auto failure = [&](int code) {
    return std::runtime_error(fmt::format("{}: cannot write it: {}", path, std::strerror(code)));
  };
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {  // a pipe or a device cannot be replaced by renaming
    if (!put(path, "wb", bytes)) throw failure(errno);
    return;
  }
  if (exists && inputs.contains(status)) {
    throw InputError(fmt::format("{}: is an input of this command; choose another name for the output", path));
  }
  std::error_code error;
  const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  if (!error) std::filesystem::create_directories(target.parent_path(), error);
  if (error) throw failure(error.value());
  const Uninterrupted guard;
  // Not the process id: containers that share a volume all have the same one.
  const std::string partial = fmt::format("{}.{:08x}.partial", target.string(), std::random_device()());
  if (!put(partial, "wbx", bytes) || std::rename(partial.c_str(), target.c_str()) != 0) {
    const int code = errno;
    std::remove(partial.c_str());
    throw failure(code);
  }
}

}  // namespace io
