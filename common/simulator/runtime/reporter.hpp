#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "simulator/runtime/ledger.hpp"

namespace cudalab::runtime {

/// Sends findings, as they are made, and then the report to where the `report` setting says.
class Reporter {
 public:
  explicit Reporter(const std::string& destination);

  /// Adds a line to the record, if there is one.
  void mark(std::string_view entry, std::string_view json = {}) const;
  void add_latest_finding(const Ledger& ledger) const;
  void finish(const Ledger& ledger, HostSites& sites) const;

 private:
  void write_file(const Simulation& report) const;

  std::string path_;
  int descriptor_ = -1;
  ino_t socket_ = 0;
  pid_t process_ = 0;
  std::string token_;
};

}  // namespace cudalab::runtime
