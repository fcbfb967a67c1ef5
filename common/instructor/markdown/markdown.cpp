#include "instructor/markdown/markdown.hpp"

#include <cmark-gfm-core-extensions.h>

#include <cctype>
#include <map>
#include <memory>
#include <mutex>

#include "support/text.hpp"

namespace cudalab::markdown {
namespace {

constexpr int options = CMARK_OPT_UNSAFE | CMARK_OPT_NOBREAKS;  // the pages are the course's own, and hold some HTML

/// The node and all below it, in the order of the page.
std::vector<cmark_node*> tree_of(cmark_node* node) {
  std::vector<cmark_node*> nodes;
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(node), cmark_iter_free);
  for (cmark_event_type event; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

std::string literal_of(cmark_node* node) {
  const char* text = cmark_node_get_literal(node);
  return text == nullptr ? "" : text;
}

std::string remark_above(cmark_node* code) {
  cmark_node* above = cmark_node_previous(code);
  const std::string text(trim(cmark_node_get_type(above) == CMARK_NODE_HTML_BLOCK ? literal_of(above) : ""));
  if (!text.starts_with("<!-- ") || !text.ends_with(" -->")) return "";
  return std::string(trim(text.substr(4, text.size() - 7)));
}

std::string anchor_of(const std::string& heading, std::map<std::string, int>& uses) {
  std::string anchor;
  for (const unsigned char letter : lower_case(heading)) {
    if (letter == ' ') anchor += '-';
    if (std::isalnum(letter) || letter == '-' || letter == '_') anchor += static_cast<char>(letter);
  }
  const int repeats = uses[anchor]++;
  return repeats == 0 ? anchor : anchor + "-" + std::to_string(repeats);
}

}  // namespace

std::vector<Block> parse(std::string_view page, const LinkVisitor& visit) {
  static std::once_flag registered;
  std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(cmark_parser_new(options),
                                                                           cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), page.data(), page.size());
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root(cmark_parser_finish(parser.get()),
                                                                     cmark_node_free);

  const std::vector<cmark_node*> nodes = tree_of(root.get());
  for (cmark_node* node : nodes) {
    if (!visit || cmark_node_get_url(node) == nullptr) continue;
    std::string address = cmark_node_get_url(node);
    visit(address);
    cmark_node_set_url(node, address.c_str());
  }

  std::vector<Block> blocks;
  std::map<std::string, int> anchors;
  for (cmark_node* node : nodes) {
    Block block{.line = cmark_node_get_start_line(node), .nested = cmark_node_parent(node) != root.get()};
    if (cmark_node_get_type(node) == CMARK_NODE_HEADING) {
      block.kind = Block::Kind::heading;
      for (cmark_node* part : tree_of(node)) block.text += literal_of(part);
      block.level = cmark_node_get_heading_level(node);
      block.anchor = anchor_of(block.text, anchors);
    } else if (cmark_node_get_type(node) == CMARK_NODE_CODE_BLOCK) {
      block.kind = Block::Kind::code;
      block.text = literal_of(node);
      block.language = cmark_node_get_fence_info(node);
      block.remark = remark_above(node);
    } else if (block.nested) {
      continue;
    } else {
      char* html = cmark_render_html(node, options, cmark_parser_get_syntax_extensions(parser.get()));
      block.text = html;
      std::free(html);
    }
    blocks.push_back(std::move(block));
  }
  return blocks;
}

}  // namespace cudalab::markdown
