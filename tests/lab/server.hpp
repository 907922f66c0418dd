#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "tests/support/paths.hpp"

namespace test {

// A TCP port on 127.0.0.1 that is ours while this lives. It refuses connections until someone listens on it.
class LoopbackPort {
 public:
  LoopbackPort();
  ~LoopbackPort();
  LoopbackPort(const LoopbackPort&) = delete;
  LoopbackPort& operator=(const LoopbackPort&) = delete;

  int socket() const { return socket_; }
  int number() const { return number_; }
  std::string address() const { return "127.0.0.1:" + std::to_string(number_); }

 private:
  int socket_;
  int number_ = 0;
};

// Different ports that were free a moment ago.
std::vector<int> free_ports(size_t count);

// Asks again and again. False if the time ran out first.
bool eventually(const std::function<bool()>& holds, std::chrono::seconds limit = std::chrono::seconds(60));

// The first folder on PATH that holds the program; empty if none does.
std::string folder_on_path(const std::string& program);

// What the program printed. Throws if it failed.
std::string output_of(const std::vector<std::string>& words);

// A program from PATH, running in the background until this is destroyed or the tests end, even by a crash.
class Server {
 public:
  // Returns once it is `ready`. Throws, with its log, if it ends first, takes too long, or listens beyond 127.0.0.1.
  Server(std::vector<std::string> words, const std::function<bool()>& ready);
  ~Server() { stop(); }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  std::string log() const;
  // The TCP addresses that it listens on, as `ss` shows them.
  std::vector<std::string> addresses() const;

 private:
  bool has_ended();
  void stop() const;

  Scratch scratch_;
  pid_t process_ = 0;
};

}  // namespace test
