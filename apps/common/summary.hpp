// A result in words, for the terminal and the report.
#pragma once

#include <kerf/kerf.h>

#include <string>

#include "common/amounts.hpp"
#include "common/text.hpp"

namespace kerf::cli {

// "1,600 vertices, 3,120 edges".
std::string graph_size(std::int64_t vertices, std::int64_t edges);
// Every measure that the result holds.
Facts quality_facts(const Amounts& amounts);
// Where the partitioner ran, and at what cost.
Facts run_facts(const kerf_result& result);
// "cpu, 8 threads" or "cuda:0".
std::string device_text(const char* device, std::int64_t threads);
inline std::string device_text(const kerf_result& result) { return device_text(result.device, result.threads); }

}  // namespace kerf::cli
