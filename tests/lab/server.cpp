#include "tests/lab/server.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <sstream>
#include <thread>

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/file.hpp"
#include "io/text.hpp"

namespace test {
namespace {

pid_t start(std::vector<std::string>& words, const std::string& log) {
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("cannot start " + words[0]);
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(log.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  _exit(127);
}

}  // namespace

LoopbackPort::LoopbackPort() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (socket_ < 0 || bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0) {
    throw std::runtime_error("cannot bind a port on 127.0.0.1");
  }
  number_ = ntohs(address.sin_port);
}

LoopbackPort::~LoopbackPort() { close(socket_); }

std::vector<int> free_ports(size_t count) {
  const std::vector<LoopbackPort> held(count);
  std::vector<int> numbers(count);
  std::ranges::transform(held, numbers.begin(), &LoopbackPort::number);
  return numbers;
}

bool eventually(const std::function<bool()>& holds, std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return true;
}

std::string folder_on_path(const std::string& program) {
  for (const std::string& folder : io::split(std::getenv("PATH"), ':')) {
    if (std::filesystem::exists(std::filesystem::path(folder) / program)) return folder;
  }
  return "";
}

std::string output_of(const std::vector<std::string>& words) {
  const Finished finished = execute(words);
  if (finished.status != 0) throw std::runtime_error(fmt::format("{} failed: {}", fmt::join(words, " "), finished.err));
  return finished.out;
}

Server::Server(std::vector<std::string> words, const std::function<bool()>& ready)
    : process_(start(words, scratch_.write("log", ""))) {
  try {
    if (!eventually([&] { return has_ended() || ready(); }, std::chrono::seconds(120)) || has_ended())
      throw std::runtime_error("did not become ready");
    for (const std::string& address : addresses()) {
      if (!address.starts_with("127.0.0.1:")) throw std::runtime_error("listens on " + address);
    }
  } catch (const std::exception& error) {
    stop();
    throw std::runtime_error(fmt::format("{}: {}\n{}", fmt::join(words, " "), error.what(), log()));
  }
}

std::string Server::log() const { return io::read_file(scratch_.path("log")); }

std::vector<std::string> Server::addresses() const {
  std::vector<std::string> addresses;
  std::istringstream lines(output_of({"ss", "-ltnpH"}));
  for (std::string line; std::getline(lines, line);) {
    if (!contains(line, fmt::format("pid={},", process_))) continue;
    std::string skipped;  // the state and the lengths of two queues
    std::istringstream(line) >> skipped >> skipped >> skipped >> addresses.emplace_back();
  }
  return addresses;
}

bool Server::has_ended() {
  if (process_ != 0 && waitpid(process_, nullptr, WNOHANG) == process_) process_ = 0;
  return process_ == 0;
}

void Server::stop() const {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

}  // namespace test
