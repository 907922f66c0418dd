#include "analysis/recording/http.hpp"

#include <memory>

#include <curl/curl.h>
#include <fmt/core.h>
#include <yaml-cpp/binary.h>

#include "io/error.hpp"
#include "io/text.hpp"

namespace analysis::recording {
namespace {

constexpr long connect_seconds = 10;
constexpr long answer_seconds = 150;  // Prometheus gives a query up after 120
constexpr size_t largest_answer = size_t{1} << 30;

std::string adopt(char* text) {
  const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
  return text == nullptr ? "" : text;
}

std::string escape(const std::string& text) { return adopt(curl_easy_escape(nullptr, text.c_str(), 0)); }
std::string unescape(const std::string& text) { return adopt(curl_easy_unescape(nullptr, text.c_str(), 0, nullptr)); }

size_t append(char* data, size_t /*one*/, size_t size, void* target) {
  auto& body = *static_cast<std::string*>(target);
  return body.append(data, size).size() > largest_answer ? 0 : size;
}

std::string describe(CURLcode code) {
  switch (code) {
    case CURLE_COULDNT_CONNECT:
      return "the connection was refused or the host is unreachable; check the address and the port";
    case CURLE_PEER_FAILED_VERIFICATION:
      return "its TLS certificate could not be verified; check the host name, and give the cluster's CA with "
             "--ca-file or SPAWNCAST_CA_FILE";
    case CURLE_SSL_CACERT_BADFILE:
      return "the CA file cannot be read; it must hold PEM certificates";
    case CURLE_PARTIAL_FILE:
      return "the answer was cut short; try again, or ask for a shorter window";
    case CURLE_WRITE_ERROR:
      return "the answer is larger than 1 GiB; ask for a shorter window or a longer step";
    default:
      return fmt::format("{}; check the address and the network", curl_easy_strerror(code));
  }
}

}  // namespace

Url parse_url(const std::string& text) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parts(curl_url(), curl_url_cleanup);
  const auto part = [&](CURLUPart which, unsigned flags = 0) {
    char* value = nullptr;
    curl_url_get(parts.get(), which, &value, flags);
    return adopt(value);
  };
  if (curl_url_set(parts.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK ||
      (part(CURLUPART_SCHEME) != "http" && part(CURLUPART_SCHEME) != "https")) {
    throw io::InputError("the URL is not valid; write it like https://prometheus.example.com:9090");
  }
  // libcurl ends the host at the first / ? or #, so the rest of a password with one of those would be shown as a path.
  const std::string query = part(CURLUPART_QUERY);
  if ((part(CURLUPART_PATH) + query.substr(0, query.find('=')) + part(CURLUPART_FRAGMENT)).find('@') !=
      std::string::npos)
    throw io::InputError("the URL has an @ after its host; in a password, write / as %2F, ? as %3F and # as %23");
  Url url;
  const auto keep_secret = [&](const std::string& written) {
    url.secrets.insert(url.secrets.end(), {written, unescape(written), escape(unescape(written))});
  };
  if (!(part(CURLUPART_USER) + part(CURLUPART_PASSWORD)).empty()) {
    url.login = part(CURLUPART_USER, CURLU_URLDECODE) + ':' + part(CURLUPART_PASSWORD, CURLU_URLDECODE);
    const std::string header =
        YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(url.login.data()), url.login.size());
    for (const std::string& secret :
         {header.substr(0, header.find('=')), part(CURLUPART_PASSWORD), part(CURLUPART_USER)})
      keep_secret(secret);
  }
  for (const std::string& pair : io::split(query, '&')) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) continue;
    url.parameters.emplace_back(unescape(pair.substr(0, equals)), unescape(pair.substr(equals + 1)));
    if (!io::is_public_parameter(url.parameters.back().first)) keep_secret(pair.substr(equals + 1));
  }
  for (const CURLUPart hidden : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY, CURLUPART_FRAGMENT}) {
    curl_url_set(parts.get(), hidden, nullptr, 0);
  }
  url.shown = part(CURLUPART_URL);
  while (url.shown.ends_with('/')) url.shown.pop_back();
  return url;
}

Response http_get(const Url& url, const Credentials& credentials) {
  std::string address = url.shown;
  char separator = '?';
  for (const auto& [name, value] : url.parameters) {
    address += fmt::format("{}{}={}", std::exchange(separator, '&'), escape(name), escape(value));
  }
  const std::unique_ptr<CURL, void (*)(CURL*)> request(curl_easy_init(), curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(request.get(), option, value); };
  Response response;
  set(CURLOPT_URL, address.c_str());
  set(CURLOPT_USERAGENT, "spawncast");
  set(CURLOPT_ACCEPT_ENCODING, "");  // any that libcurl can inflate
  set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
  set(CURLOPT_TIMEOUT, answer_seconds);
  set(CURLOPT_WRITEFUNCTION, append);
  set(CURLOPT_WRITEDATA, &response.body);
  if (!credentials.ca_file.empty()) {
    set(CURLOPT_CAINFO, credentials.ca_file.c_str());
    set(CURLOPT_CAPATH, nullptr);
  }
  if (!url.login.empty()) {
    set(CURLOPT_USERPWD, url.login.c_str());
  } else if (!credentials.token.empty()) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    set(CURLOPT_XOAUTH2_BEARER, credentials.token.c_str());
  }
  const CURLcode code = curl_easy_perform(request.get());
  curl_easy_getinfo(request.get(), CURLINFO_RESPONSE_CODE, &response.status);
  if (code != CURLE_OK) response.failure = describe(code);
  response.worth_retrying = code == CURLE_PARTIAL_FILE || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR ||
                            code == CURLE_GOT_NOTHING || response.status == 429 || response.status >= 500;
  return response;
}

}  // namespace analysis::recording
