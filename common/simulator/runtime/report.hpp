#pragma once

#include "simulator/runtime/ledger.hpp"

namespace cudalab::runtime {

/// The report of docs/simulator-interface.md.
Simulation make_report(const Ledger& ledger, HostSites& sites);

}  // namespace cudalab::runtime
