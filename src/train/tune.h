#pragma once
#include <cstdlib>
inline float K(const char* n, float d) {
  const char* v = getenv(n);
  return v ? (float)atof(v) : d;
}
