// A host program may trap floating-point exceptions or change the rounding. Neither may reach kerf's arithmetic.
#pragma once

#include <cfenv>

namespace kerf {

// For the thread that makes it, while it lives.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&of_host_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&of_host_); }

 private:
  std::fenv_t of_host_{};
};

}  // namespace kerf
