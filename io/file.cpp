#include "io/file.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <random>
#include <set>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/error.hpp"

namespace io {
namespace {

namespace fs = std::filesystem;

constexpr size_t largest_file = size_t{1} << 30;

// The identities of the files read so far, so that another spelling of a path or a link to it is still caught.
class Inputs {
 public:
  void add(const struct stat& file) {
    const std::lock_guard lock(mutex_);
    seen_.insert(identity(file));
  }
  void remove(const struct stat& file) {
    const std::lock_guard lock(mutex_);
    seen_.erase(identity(file));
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

// `like` is the file whose mode and owner a new one takes, if any.
bool put(const std::string& path, const char* mode, std::string_view bytes, const struct stat* like = nullptr) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  if (like != nullptr) {  // only root may give a file away, and some file systems have no modes
    std::ignore = fchown(fileno(file), like->st_uid, like->st_gid);
    fchmod(fileno(file), like->st_mode & ALLPERMS);
  }
  const bool written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && written;
}

std::string cannot_write(const std::string& path, int code) {
  return fmt::format("{}: cannot write it: {}", path, std::strerror(code));
}

void refuse_input(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && inputs.contains(status))
    throw InputError(fmt::format("{}: is an input of this command; choose another name for the output", path));
}

// Not from the process id: containers that share a volume all have the same one.
std::string partial_name(const std::string& path) {
  return fmt::format("{}.{:08x}.partial", path, std::random_device()());
}

// A file that is written beside its place, and is removed unless it is moved there.
class Staged {
 public:
  Staged(const std::string& path, std::string_view bytes) : path_(path) {
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path), error);
    if (!error) fs::create_directories(target_.parent_path(), error);
    if (error) throw std::runtime_error(cannot_write(path, error.value()));
    struct stat old{};
    partial_ = partial_name(target_);
    if (put(partial_, "wbx", bytes, stat(path.c_str(), &old) == 0 ? &old : nullptr)) return;
    const int code = errno;
    std::remove(partial_.c_str());
    throw std::runtime_error(cannot_write(path, code));
  }
  Staged(const Staged&) = delete;
  ~Staged() { std::remove(partial_.c_str()); }

  void move_into_place() const {
    if (std::rename(partial_.c_str(), target_.c_str()) != 0) throw std::runtime_error(cannot_write(path_, errno));
  }

 private:
  std::string path_;
  fs::path target_;
  std::string partial_;
};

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

void allow_replacing(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) inputs.remove(status);
}

void check_writable(const std::string& path) {
  refuse_input(path);
  std::error_code error;
  fs::path place = fs::weakly_canonical(fs::absolute(path), error);
  if (fs::is_directory(path, error) || path.ends_with('/')) throw InputError(cannot_write(path, EISDIR));
  if (fs::is_other(path, error)) return;
  while (place.has_relative_path() && !fs::exists(place.parent_path(), error)) place = place.parent_path();
  const std::string probe = partial_name(place.empty() ? path : place.string());
  if (!put(probe, "wbx", "")) throw InputError(cannot_write(path, errno));
  std::remove(probe.c_str());
}

void write_file(const std::string& path, std::string_view bytes) {
  std::error_code absent;
  if (!fs::is_other(path, absent)) return write_files({{path, bytes}});
  // A pipe or a device cannot be replaced by renaming.
  if (!put(path, "wb", bytes)) throw std::runtime_error(cannot_write(path, errno));
}

void write_files(const std::map<std::string, std::optional<std::string_view>>& files) {
  const Uninterrupted guard;
  std::deque<Staged> staged;
  for (const auto& [path, bytes] : files) {
    refuse_input(path);
    if (bytes) staged.emplace_back(path, *bytes);
  }
  for (const Staged& file : staged) file.move_into_place();
  for (const auto& [path, bytes] : files) {
    if (!bytes) fs::remove(path);
  }
}

}  // namespace io
