#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "instructor/classroom/copies.hpp"
#include "instructor/classroom/marks.hpp"

namespace cudalab::classroom {

/// The little that is kept of each student for the instructor's page. Students are indices into `rows`.
struct ClassReport {
  struct Mistake {
    std::string example;  ///< One student's message.
    std::string reading;
    std::vector<std::size_t> students{};
  };

  std::vector<Marks> rows;
  std::map<std::size_t, std::vector<std::string>> concerns;
  std::map<std::size_t, std::string> changes;                       ///< What was set by hand.
  std::map<std::pair<std::string, std::string>, Mistake> mistakes;  ///< By task and kind.
  Copies copies;
  std::map<std::string, int> not_started;  ///< By task.
  std::set<std::string> sandboxes;
  std::set<std::string> gpus;
  std::vector<std::string> notices;  ///< About the run as a whole.
  bool has_faults = false;

  void add(const Marks& marks, const Override& by_hand, const std::vector<Attempt>& attempts,
           std::vector<std::string> reasons_to_look);

  /// In rising order, without the blanks.
  std::vector<double> scores() const;
  std::size_t count(Standing standing) const;
};

std::string class_page(const ClassReport& report, const Scheme& scheme, const ClassPlan& plan, Origin platform);

}  // namespace cudalab::classroom
