#include "report/html/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/html/line_pictures.hpp"
#include "report/html/listing.hpp"
#include "report/html/page.hpp"
#include "report/html/pictures.hpp"
#include "report/html/result.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace cudalab::report {
namespace {

constexpr std::size_t most_pictures = 60;  // of lines, in a page
constexpr std::size_t least_pictures_of_a_task = 4;
constexpr std::size_t most_kernels = 40;

/// A column for each kernel, and a row for each count that is not zero in all of them.
std::string html_counts(std::vector<Kernel> kernels) {
  if (kernels.empty()) return "<p class=\"dim\">The simulator ran no kernel.</p>\n";
  const std::size_t left_out = kernels.size() - std::min(kernels.size(), most_kernels);
  kernels.resize(kernels.size() - left_out);
  std::string markup = "<div class=\"scrolls\"><table>\n<tr><th>Kernel</th>";
  for (const Kernel& kernel : kernels) {
    markup += fmt::format("<th class=\"number\"><code>{}</code></th>", html_text(short_kernel_name(kernel.name)));
  }
  const auto add_row = [&](const char* words, const auto& count_of) {
    if (std::ranges::none_of(kernels, count_of)) return;
    markup += fmt::format("</tr>\n<tr><td>{}</td>", words);
    for (const Kernel& kernel : kernels) markup += "<td class=\"number\">" + with_commas(count_of(kernel)) + "</td>";
  };
  add_row("launches", [](const Kernel& kernel) { return kernel.launches; });
  for (const CounterName& name : counter_names()) {
    add_row(name.words, [&](const Kernel& kernel) { return kernel.counts.*name.counter; });
  }
  markup += "</tr>\n</table></div>\n";
  return left_out == 0 ? markup
                       : markup + fmt::format("<p class=\"dim\">{} left out.</p>\n", counted(left_out, "kernel"));
}

/// Code that makes no CUDA call, as in the labs on OpenCL and MPI, may still leave an empty report.
bool uses_cuda(const platforms::PictureData& picture_data) {
  return picture_data.simulation &&
         !(picture_data.simulation->calls.empty() && picture_data.simulation->kernels.empty());
}

std::string html_picture_data(const platforms::PictureData& picture_data, const std::vector<Finding>& findings,
                              const std::vector<Location>& warnings, std::size_t pictures) {
  std::string listing = html_listing(picture_data, findings, warnings, pictures);
  if (!uses_cuda(picture_data)) return listing;
  std::string markup;
  if (!picture_data.call.empty()) {
    markup = fmt::format("<p>The counts and pictures below are of one call: <code>{}</code></p>\n",
                         html_text(picture_data.call));
  }
  markup += listing;
  if (const std::optional<Picture> streams = draw_streams(picture_data.simulation->operations)) {
    markup += "<h3>Streams</h3>\n" + html_figure(*streams);
  }
  return markup + "<h3>Counts</h3>\n" + html_counts(picture_data.simulation->kernels);
}

std::string html_contents(const CheckReport& report) {
  std::string rows;
  for (const grader::TaskResult& result : report.tasks) {
    const course::Task& task = result.task;
    rows +=
        fmt::format("<tr><td><a href=\"#{}\">{}</a>{}</td><td>{}</td><td class=\"number\">{}</td></tr>\n",
                    anchor_of(task.id()), html_text(task.id()),
                    task.required() ? "" : " (" + html_text(task.kind) + ")", html_state(result), points_of(result));
  }
  return fmt::format(
      "<div class=\"scrolls\"><table>\n{}<tr><th colspan=\"2\">Required tasks</th><th class=\"number\">{} / "
      "{}</th></tr>\n</table></div>\n",
      rows, report.score(), report.max_score());
}

std::string titled_page(const std::string& title, const std::string& body) {
  return html_page(title, fmt::format("<h1>{}</h1>\n{}", html_text(title), body), report_style());
}

}  // namespace

std::string render_html(const CheckReport& report) {
  const bool alone = report.tasks.size() == 1;
  const auto simulated = [](const grader::TaskResult& result) { return uses_cuda(result.picture_data); };
  const std::size_t sharers = std::max<std::size_t>(std::ranges::count_if(report.tasks, simulated), 1);
  const std::size_t pictures = std::max(most_pictures / sharers, least_pictures_of_a_task);

  std::string body =
      fmt::format("<p class=\"dim\">Marked with seed {}{}.</p>\n", report.seed,
                  report.gpu.empty() ? "" : "; what passed was also run on the " + html_text(report.gpu));
  if (!alone) body += html_contents(report);
  for (const grader::TaskResult& result : report.tasks) {
    body += html_result(result, result.picture_data.sources);
    const std::string picture_data = html_picture_data(result.picture_data, result.findings, result.warnings, pictures);
    if (picture_data.empty()) continue;
    body += fmt::format("<details class=\"fold\"{}><summary>Your code, line by line</summary>\n{}</details>\n",
                        alone || result.status != grader::Status::passed ? " open" : "", picture_data);
  }
  return titled_page(
      alone ? "Check of " + report.tasks.front().task.id() : "Check of " + counted(report.tasks.size(), "task"), body);
}

std::string render_html(const platforms::ProgramResult& result) {
  const std::vector<toolchain::Source>& sources = result.picture_data.sources;
  const bool fine = result.findings.empty() && result.exit_code == 0;
  std::string body = fmt::format("<p class=\"{}\">{}</p>\n", fine ? "good" : "bad",
                                 result.built ? describe_ending(result) : "It did not compile.");
  if (result.built && result.on_gpu) {
    body +=
        "<p>Counts and pictures come from the simulator: run it without <code>--device gpu</code> to get them.</p>\n";
  }
  body += html_messages(result.findings, result.warnings, result.notes, sources);
  body += html_picture_data(result.picture_data, result.findings, result.warnings, most_pictures);
  return titled_page(sources.empty() ? "Run" : "Run of " + fs::path(sources.front().shown).filename().string(), body);
}

std::map<std::string, std::string> render_svg_files(const platforms::ProgramResult& result) {
  std::map<std::string, std::string> files;
  const auto add = [&](const std::string& place, const std::optional<Picture>& picture) {
    if (!picture) return;
    const std::string stem = anchor_of(place + picture->name);
    std::string name = stem + ".svg";
    for (int number = 2; files.contains(name); ++number) name = fmt::format("{}-{}.svg", stem, number);
    files[name] = svg_file(*picture);
  };
  for (const LinePicture& one : picture_lines(result.picture_data, most_pictures)) {
    add(fmt::format("{}-{}-", one.kernel, one.line), one.picture);
  }
  for (const Finding& finding : result.findings) add("", draw_race(finding));
  if (result.picture_data.simulation) add("", draw_streams(result.picture_data.simulation->operations));
  return files;
}

}  // namespace cudalab::report
