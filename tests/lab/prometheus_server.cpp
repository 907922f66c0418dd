#include "tests/lab/prometheus_server.hpp"

#include <cmath>

#include <fmt/format.h>

#include "analysis/recording/answer.hpp"
#include "analysis/recording/file.hpp"
#include "analysis/recording/http.hpp"

namespace test {

namespace recording = analysis::recording;

Prometheus::Prometheus(const std::string& open_metrics, Transport transport) {
  output_of({"promtool", "tsdb", "create-blocks-from", "openmetrics", scratch_.write("samples", open_metrics),
             scratch_.path("data")});
  output_of({"tar", "czf", tarball(), "-C", scratch_.path(), "data"});
  const std::string address = LoopbackPort().address();
  std::vector<std::string> words{"prometheus", "--config.file=" + scratch_.write("prometheus.yml", ""),
                                 "--storage.tsdb.path=" + scratch_.path("data"), "--web.listen-address=" + address};
  recording::Credentials credentials;
  url_ = (transport == Transport::https ? "https://" : "http://") + address;
  if (transport == Transport::https) {
    output_of({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test", "-addext",
               "subjectAltName=IP:127.0.0.1", "-keyout", scratch_.path("server.key"), "-out", ca_file()});
    words.push_back("--web.config.file=" +
                    scratch_.write("web.yml", "tls_server_config: {cert_file: server.crt, key_file: server.key}\n"));
    credentials.ca_file = ca_file();
  }
  server_.emplace(words, [&] { return recording::http_get({url_ + "/-/ready"}, credentials).status == 200; });
}

LabSeries lab_series(const std::string& example) {
  LabSeries lab;
  double start = INFINITY;
  double end = 0;
  for (const recording::File& file : recording::list_files(source_path("examples/recordings/" + example), example)) {
    if (!file.name().ends_with(".json")) continue;
    for (const recording::Series& series : recording::parse_answer(file.text(), file.shown()).series) {
      const std::string name = series.metric.empty() ? file.name().substr(0, file.name().find('.')) : series.metric;
      std::vector<std::string> labels;
      labels.reserve(series.labels.size());
      for (const auto& [label, value] : series.labels) labels.push_back(fmt::format("{}=\"{}\"", label, value));
      for (const recording::Sample& sample : series.samples) {
        const double time = std::floor(sample.time);
        lab.open_metrics += fmt::format("{}{{{}}} {} {:.0f}\n", name, fmt::join(labels, ","), sample.value, time);
        start = std::min(start, time);
        end = std::max(end, time);
      }
    }
  }
  lab.open_metrics += "# EOF\n";
  lab.window = fmt::format("?start={:.0f}&end={:.0f}", start - 60, end + 60);
  return lab;
}

}  // namespace test
