#include "base/version.h"

namespace webkind {

const std::string& release_version() {
  static const std::string version = WEBKIND_VERSION;
  return version;
}

}  // namespace webkind
