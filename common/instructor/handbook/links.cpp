#include "instructor/handbook/links.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "support/text.hpp"

namespace cudalab::handbook {
namespace {

std::set<std::string> values_of(const std::string& page, const std::string& attribute) {
  const std::string opening = fmt::format(" {}=\"", attribute);
  std::set<std::string> values;
  for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    values.insert(page.substr(at, page.find('"', at) - at));
  }
  return values;
}

struct Page {
  std::set<std::string> anchors;
  std::set<std::string> links;
  std::set<std::string> fetched;
};

Page read_page(const fs::path& file) {
  const std::string text = read_file(file);
  Page page{values_of(text, "id"), values_of(text, "href"), values_of(text, "src")};
  page.anchors.merge(values_of(text, "name"));
  page.fetched.merge(values_of(text, "data"));
  return page;
}

}  // namespace

std::vector<std::string> broken_links(const fs::path& site) {
  std::map<std::string, Page> pages;
  for (const fs::directory_entry& entry : fs::directory_iterator(site)) {
    if (entry.path().extension() == ".html") pages[entry.path().filename()] = read_page(entry);
  }
  std::vector<std::string> faults;
  for (const auto& [name, page] : pages) {
    for (const std::string& link : page.links) {
      if (contains(link, ":")) continue;  // another site, or a script of Doxygen's
      const std::size_t hash = link.find('#');
      const std::string target = hash == 0 ? name : link.substr(0, hash);
      const std::string anchor = hash == std::string::npos ? "" : link.substr(hash + 1);
      if (anchor.starts_with("index_")) continue;  // Doxygen 1.17 gets some links of its own A to Z wrong
      const bool found = anchor.empty() ? fs::exists(site / target)
                                        : pages.contains(target) && pages.at(target).anchors.contains(anchor);
      if (!found) faults.push_back(fmt::format("{} links to {}, which is not there", name, link));
    }
    for (const std::string& part : page.fetched) {
      if (part.starts_with("javascript:") || fs::exists(site / part)) continue;
      faults.push_back(fmt::format("{} needs {}, which is no part of the site", name, part));
    }
  }
  return faults;
}

}  // namespace cudalab::handbook
