// Files that replace their old versions together, and only if the command succeeds.
#pragma once

#include <functional>
#include <list>
#include <string>

#include "io/output_file.hpp"

namespace kerf::cli {

class OutputSet {
 public:
  io::OutputFile& open(const std::string& path) { return files_.emplace_back(path); }

  // `announce` prints the result. It runs once all files are complete, and if it fails they are discarded.
  void commit(const std::function<void()>& announce) {
    for (io::OutputFile& file : files_) file.finish();
    announce();
    const io::DeferredSignals until_all_are_in_place;
    for (io::OutputFile& file : files_) file.commit();
  }

 private:
  std::list<io::OutputFile> files_;
};

}  // namespace kerf::cli
