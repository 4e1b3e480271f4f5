#include "fetch/certificates.h"

#include "base/files.h"

namespace webkind {

std::filesystem::path find_certificates(const std::filesystem::path& root) {
  for (const char* variable : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (auto named = path_in_environment(variable); !named.empty()) return named;
  }
  for (const char* file : {"etc/ssl/certs/ca-certificates.crt",                 // Debian, Alpine
                           "etc/pki/tls/certs/ca-bundle.crt",                   // Fedora
                           "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora from 43 on
                           "etc/ssl/ca-bundle.pem",                             // SUSE
                           "var/lib/ca-certificates/ca-bundle.pem",             // SUSE
                           "etc/ssl/cert.pem"}) {                               // Alpine
    if (std::error_code ignored; exists(root / file, ignored)) return root / file;
  }
  return {};
}

}  // namespace webkind
