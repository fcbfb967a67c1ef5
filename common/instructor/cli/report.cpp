#include <fmt/format.h>

#include "instructor/cli/commands.hpp"
#include "instructor/comparison/outputs.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cudalab::instructor {
namespace {

/// `report --html *.json` makes the first of the results the page's name.
void spare_the_results(const std::string& output, const std::vector<std::string>& files) {
  bool is_result = fs::path(output).extension() == ".json";
  std::error_code missing;
  for (const std::string& file : files) is_result = is_result || fs::equivalent(output, file, missing);
  if (is_result)
    throw SetupError(fmt::format("{} looks like a file of times, so the report will not be written there", output));
}

}  // namespace

int report_command(const cli::ReportOptions& options) {
  const std::string html = options.html.empty() && options.xlsx.empty() ? "report.html" : options.html;
  if (html == options.xlsx) throw SetupError("the page and the workbook need a file each");
  for (const std::string& output : {html, options.xlsx}) spare_the_results(output, options.files);
  const std::vector<comparison::Machine> machines = comparison::read_machines(options.files);

  // Both are made before either is written, so that a failure leaves an older report whole.
  std::vector<std::pair<std::string, std::string>> outputs;
  if (!options.xlsx.empty()) outputs.emplace_back(options.xlsx, comparison::render_workbook(machines));
  if (!html.empty()) outputs.emplace_back(html, comparison::render_comparison(machines));
  for (const auto& [file, content] : outputs) {
    write_file(file, content);
    fmt::print("Wrote {}, with the times of {}.\n", printable(file), counted(machines.size(), "machine"));
  }
  return cli::all_is_well;
}

}  // namespace cudalab::instructor
