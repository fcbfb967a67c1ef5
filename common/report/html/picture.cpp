#include "report/html/picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/html/page.hpp"
#include "support/text.hpp"

namespace cudalab::report {
namespace {

constexpr std::string_view picture_style =
#include "picture.css.inc"
    ;

constexpr int margin = 16;

std::string plain(std::string_view prose) { return replace_all(prose, "`", ""); }

/// SVG does not wrap text. Returns the last baseline.
int write_paragraph(Canvas& canvas, std::string_view style, int y, std::string_view prose, std::size_t columns) {
  for (const std::string& line : split_lines(wrapped(prose, columns))) canvas.prose(style, margin, y += 20, line);
  return y;
}

}  // namespace

const char* name_of(Tone tone) { return tone == Tone::good ? "good" : tone == Tone::warn ? "warn" : "bad"; }

std::string html_prose(std::string_view text) {
  std::string markup;
  for (;;) {
    const std::size_t open = text.find('`');
    const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    if (close == std::string_view::npos) return markup + html_text(text);
    markup += fmt::format("{}<code>{}</code>", html_text(text.substr(0, open)),
                          html_text(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
}

void Canvas::box(std::string_view style, int x, int y, int box_width, int box_height, std::string_view tip) {
  markup_ +=
      fmt::format(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}")", style, x, y, box_width, box_height);
  markup_ += tip.empty() ? "/>\n" : fmt::format("><title>{}</title></rect>\n", html_text(tip));
  bottom_ = std::max(bottom_, y + box_height);
}

void Canvas::text(std::string_view style, int x, int y, std::string_view text) { write(style, x, y, html_text(text)); }

void Canvas::prose(std::string_view style, int x, int y, std::string_view text) {
  write(style, x, y, replace_all(html_prose(text), "code>", "tspan>"));
}

void Canvas::write(std::string_view style, int x, int y, std::string_view markup) {
  markup_ += fmt::format("<text class=\"{}\" x=\"{}\" y=\"{}\">{}</text>\n", style, x, y, markup);
  bottom_ = std::max(bottom_, y + 3);
}

void Canvas::path(std::string_view style, std::string_view commands, std::string_view transform) {
  if (commands.empty()) return;
  markup_ += fmt::format(R"(<path class="{}" d="{}")", style, commands);
  markup_ += transform.empty() ? "/>\n" : fmt::format(" transform=\"{}\"/>\n", transform);
}

void Canvas::legend(const std::vector<Key>& keys) {
  constexpr int letter = 7;  // wide enough for any usual font
  const auto width_of = [](const Key& key) { return 36 + letter * static_cast<int>(key.meaning.size()); };
  int x = width + 2 * margin;
  for (const Key& key : keys) x -= width_of(key);
  x /= 2;
  const int y = bottom_ + 16;
  for (const Key& key : keys) {
    box(key.style, x, y, 14, 14);
    text("note left", x + 20, y + 12, key.meaning);
    x += width_of(key);
  }
}

std::string html_figure(const Picture& picture) {
  return fmt::format(R"(<figure class="{} is-{}">
<figcaption><b>{}</b><p>{}</p></figcaption>
<div class="scrolls"><svg class="picture" viewBox="0 0 {} {}" role="img" aria-label="{}">
{}</svg></div>
<small>{}</small>
</figure>
)",
                     picture.name, name_of(picture.tone), html_prose(picture.title), html_prose(picture.sentence),
                     Canvas::width, picture.canvas.height(), html_text(plain(picture.sentence)),
                     picture.canvas.markup(), html_prose(picture.footnote));
}

std::string svg_file(const Picture& picture) {
  Canvas words;
  const int title = write_paragraph(words, "heading left", 8, picture.title, 86);
  const int top = write_paragraph(words, "left", title + 2, picture.sentence, 96) + 8;
  write_paragraph(words, "note left", top + picture.canvas.height() - 8, picture.footnote, 110);
  const int height = std::max(words.height(), top + picture.canvas.height());
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" class="picture" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img">
<title>{2}</title>
<style>
{3}</style>
<rect class="sheet" x="0.5" y="0.5" width="{4}" height="{5}" rx="8"/>
{6}<g transform="translate(0 {7})">
{8}</g>
</svg>
)svg",
      Canvas::width, height, html_text(plain(picture.sentence)), picture_style, Canvas::width - 1, height - 1,
      words.markup(), top, picture.canvas.markup());
}

std::string report_style() {
  constexpr std::string_view style =
#include "report.css.inc"
      ;
  return fmt::format("{}{}", style, picture_style);
}

}  // namespace cudalab::report
