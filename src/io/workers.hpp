// The threads of one read or write, with its progress and warnings.
#pragma once

#include <functional>
#include <string>

#include "io/graph_file.hpp"

namespace kerf::io {

class Workers {
 public:
  explicit Workers(Hooks hooks = {});

  [[nodiscard]] int threads() const { return threads_; }

  // body(i) for each i in [0, count). If bodies throw, the exception of the lowest i comes out, so that the first
  // fault of a file is the one reported for any number of threads.
  void each(Index count, const std::function<void(Index)>& body);
  // body(begin, end) for blocks that cover [0, count).
  void each_block(Index count, const std::function<void(Index, Index)>& body);

  // The next `each` takes the progress to this fraction.
  void aim_at(double fraction) { aim_ = fraction; }
  // Throws if the hook cancels. Progress never goes back.
  void report(double fraction);
  void warn(const Message& message) const;

 private:
  Hooks hooks_;
  int threads_;
  double done_ = 0;
  double aim_ = 0;
};

}  // namespace kerf::io
