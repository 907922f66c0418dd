#pragma once

#include <optional>

#include "tests/lab/server.hpp"

namespace test {

// The `prometheus` on PATH, serving the given samples on 127.0.0.1 until it is destroyed.
class Prometheus {
 public:
  enum class Transport { http, https };
  explicit Prometheus(const std::string& open_metrics, Transport transport = Transport::http);

  const std::string& url() const { return url_; }
  std::string tarball() const { return scratch_.path("prometheus.tar.gz"); }  // of its data directory
  std::string ca_file() const { return scratch_.path("server.crt"); }         // with https

 private:
  Scratch scratch_;
  std::string url_;
  std::optional<Server> server_;
};

// The series of a folder in examples/recordings.
struct LabSeries {
  std::string open_metrics;  // with times rounded down to seconds, which a range query can give back exactly
  std::string window;        // ?start=...&end=..., to put after a URL
};
LabSeries lab_series(const std::string& example);

}  // namespace test
