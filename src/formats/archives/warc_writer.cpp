#include "formats/archives/warc_writer.h"

#include <fmt/format.h>

#include <random>

#include "base/clock.h"
#include "base/strings.h"
#include "base/version.h"
#include "formats/streams/decompressors.h"
#include "web/addresses/credentials.h"

namespace webkind {
namespace {

/// A UUID of version 4.
std::string new_identifier() {
  thread_local std::random_device device;
  const auto bits = [](unsigned count) { return device() >> (32 - count); };
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:06x}{:06x}", bits(32), bits(16), bits(12),
                     0x8000U | bits(14), bits(24), bits(24));
}

}  // namespace

std::string WarcWriter::record(std::string_view type, const std::string& fields,
                               const std::string& block) const {
  std::string whole = fmt::format(
      "WARC/1.1\r\nWARC-Type: {}\r\nWARC-Record-ID: <urn:uuid:{}>\r\nWARC-Date: "
      "{}\r\n{}Content-Length: {}\r\n\r\n{}\r\n\r\n",
      type, new_identifier(), utc_now(), fields, block.size(), block);
  const std::string extension = to_lower(path_.extension().string());
  if (extension == ".gz") return compress(Compression::gzip, whole);
  return extension == ".zst" ? compress(Compression::zstd, whole) : whole;
}

std::string WarcWriter::info_record() const {
  return record("warcinfo", "Content-Type: application/warc-fields\r\n",
                "software: webkind/" + release_version() +
                    "\r\nformat: WARC File Format 1.1\r\nrobots: obey\r\n");
}

std::string WarcWriter::response_record(std::string_view url, const HttpResponse& response,
                                        std::string_view truncation) const {
  std::string fields = fmt::format("WARC-Target-URI: {}\r\n", without_credentials(url));
  if (!truncation.empty()) fields += fmt::format("WARC-Truncated: {}\r\n", truncation);
  return record("response", fields + "Content-Type: application/http; msgtype=response\r\n",
                without_credentials(response.head) + response.body);
}

}  // namespace webkind
