// What a proxy in front of Prometheus, or a failing one, answers.
#include <array>
#include <filesystem>
#include <thread>

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/analysis/recording/reading.hpp"
#include "tests/lab/prometheus_server.hpp"

using test::contains;

namespace {

std::string reply(int status, const std::string& body, size_t missing = 0) {
  return fmt::format("HTTP/1.1 {} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}", status,
                     body.size() + missing, body);
}

const std::string data =
    R"({"status":"success","warnings":["a store is down"],"data":{"resultType":"matrix","result":[{"metric":{},"values":[[1,"1"],[2,"2"]]}]}})";

// Gives the replies in turn, and then the last one for ever.
class ScriptedServer {
 public:
  explicit ScriptedServer(std::vector<std::string> replies) : replies_(std::move(replies)) {
    listen(port_.socket(), 8);
    thread_ = std::jthread([this] { serve(); });
  }
  ~ScriptedServer() { shutdown(port_.socket(), SHUT_RDWR); }

  std::string url() const { return "http://" + port_.address(); }
  // Stops the server.
  const std::vector<std::string>& requests() {
    shutdown(port_.socket(), SHUT_RDWR);
    if (thread_.joinable()) thread_.join();
    return requests_;
  }

 private:
  void serve() {
    for (int client = 0; (client = accept4(port_.socket(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0; close(client)) {
      const std::string& answer = replies_[std::min(requests_.size(), replies_.size() - 1)];
      std::string& request = requests_.emplace_back();
      std::array<char, 4096> block;
      for (ssize_t count = 0;
           !request.ends_with("\r\n\r\n") && (count = read(client, block.data(), block.size())) > 0;) {
        request.append(block.data(), count);
      }
      send(client, answer.data(), answer.size(), MSG_NOSIGNAL);
    }
  }

  test::LoopbackPort port_;
  std::vector<std::string> replies_;
  std::vector<std::string> requests_;
  std::jthread thread_;
};

void check_refused(const std::string& url, const std::string& cause) {
  const test::Scratch scratch;
  const test::Finished finished = test::execute(
      {"env", "SPAWNCAST_TOKEN=s3cret", test::program(), "fetch", url, "-o", scratch.path("new/out.json")});
  INFO(finished.err);
  CHECK(finished.status == 2);
  CHECK(contains(finished.err, cause));
  CHECK_FALSE(contains(finished.out + finished.err, "s3cret"));
  CHECK(std::filesystem::is_empty(scratch.path()));
}

}  // namespace

TEST_CASE("fetch: a refused connection is a clear error without the URL's password") {
  const test::LoopbackPort closed;
  check_refused("http://me:s3cret@" + closed.address(), closed.address() + ": the connection was refused");
}

TEST_CASE("fetch: a 401 is not retried") {
  ScriptedServer server({reply(401, "Unauthorized: s3cret")});
  check_refused(server.url(), "HTTP 401");
  REQUIRE(server.requests().size() == 1);
  CHECK(contains(server.requests()[0], "Authorization: Bearer s3cret\r\n"));
}

TEST_CASE("fetch: an error page is tried three times, even after queries that succeeded") {
  ScriptedServer server({reply(200, data), reply(502, "<html>Bad Gateway</html>")});
  check_refused(server.url(), "(HTTP 502) is a web page");
  CHECK(server.requests().size() == 4);
}

TEST_CASE("fetch: a login page, a redirect, a broken answer and a failed query leave nothing behind") {
  check_refused(ScriptedServer({reply(200, "<!DOCTYPE html>")}).url(), "not JSON");
  check_refused(ScriptedServer({reply(302, "")}).url(), "redirects");
  check_refused(ScriptedServer({reply(200, data.substr(0, 60))}).url(), "cut short");
  check_refused(ScriptedServer({reply(200, data.substr(0, 60), 50)}).url(), "cut short");
  check_refused(ScriptedServer({reply(422, R"({"status":"error","error":"too many samples for s3cret"})")}).url(),
                "too many samples");
}

TEST_CASE("fetch: a window that makes no sense is refused before any query") {
  ScriptedServer server({reply(200, data)});
  check_refused(server.url() + "?start=yesterday", "start: yesterday is not a time");
  check_refused(server.url() + "?start=1700000100&end=1700000000", "before the end");
  check_refused(server.url() + "?step=0", "step: 0");
  check_refused(server.url() + "?start=0", "more than");
  CHECK(server.requests().empty());
}

TEST_CASE("fetch: a passing fault is retried, and warnings are shown and saved") {
  ScriptedServer server({reply(503, ""), reply(200, data)});
  const test::Scratch scratch;
  const test::Finished finished =
      test::spawncast({"fetch", server.url() + "?namespace=class", "--token-file",
                       scratch.write("token", "from-file\n"), "-o", scratch.path("out.json")});
  CHECK(finished.status == 0);
  CHECK(contains(finished.err, "a store is down"));
  CHECK_FALSE(contains(finished.err, "\r"));
  CHECK(contains(server.requests().back(), "Bearer from-file\r\n"));
  CHECK(contains(server.requests().back(), "namespace=class"));
  CHECK(test::mentions(analysis::read_recording(scratch.path("out.json")).warnings, "a store is down"));
}

TEST_CASE("fetch: a server that repeats the request has no credential printed") {
  // bWU6czNjcmV0 is me:s3cret in the Basic header.
  ScriptedServer server(
      {reply(400, R"({"status":"error","error":"Basic bWU6czNjcmV0 GET /?api_key=k%2Bey k+ey s3cret"})")});
  const test::Finished finished =
      test::spawncast({"inspect", "HTTP://me:s3cret@" + server.url().substr(7) + "/?api_key=k%2Bey"});
  CHECK(contains(finished.err, "Basic *** GET /?api_key=*** *** ***"));
  CHECK(contains(server.requests().at(0), "Basic bWU6czNjcmV0"));
}
