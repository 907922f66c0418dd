#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <kainjow/mustache.hpp>

#include "analysis/report/document.hpp"
#include "io/embedded.hpp"
#include "io/text.hpp"

// The markup is in assets/page.html, whose tags escape all text. This file only hands it the data.
namespace analysis {
namespace {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;

const char* name_of(Document::Tone tone) {
  constexpr std::array names{"plain", "good", "bad", "caution"};
  return names[static_cast<size_t>(tone)];
}

template <class Items, class Convert>
List list_of(const Items& items, const Convert& convert) {
  List list;
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

List texts(const std::vector<std::string>& items) {
  // A short cell, such as `4.5 GiB`, is kept on one line.
  return list_of(items, [](const std::string& text) { return Object{{"text", text}, {"short", text.size() <= 20}}; });
}

// A metric's name may wrap at its dots.
Object breakable(const std::string& text) {
  const std::vector<std::string> parts = io::split(text, '.');
  const auto part = [&](const std::string& own) { return Object{{"text", own}, {"dotted", &own != &parts.back()}}; };
  return {{"parts", list_of(parts, part)}};
}

struct BlockData {
  Data operator()(const Document::Heading& heading) const {
    constexpr std::array ranks{"section", "part", "appendix"};
    return {"heading", Object{{"text", heading.text}, {"rank", ranks[static_cast<size_t>(heading.rank)]}}};
  }
  Data operator()(const Document::Paragraph& paragraph) const {
    return {"paragraph", Object{{"text", paragraph.text}, {"tone", name_of(paragraph.tone)}}};
  }
  Data operator()(const Document::Table& table) const {
    List rows;
    for (std::vector<std::string> row : table.rows) {
      row.resize(table.header.size());
      const Document::Tone tone = rows.size() < table.tones.size() ? table.tones[rows.size()] : Document::Tone::plain;
      rows.emplace_back(Object{{"cells", texts(row)}, {"tone", name_of(tone)}});
    }
    return {"table", Object{{"header", list_of(table.header, breakable)},
                            {"wide", table.header.size() > 8},
                            {"rows", rows},
                            {"long", rows.size() > 8}}};
  }
  Data operator()(const Document::Bars& chart) const {
    double longest = 0;
    for (const auto& bar : chart.bars) longest = std::max(longest, bar.size);
    const auto row = [&](const Document::Bars::Bar& bar) {
      const double percent = longest > 0 ? 100 * bar.size / longest : 0;
      return Object{{"label", bar.label}, {"note", bar.note}, {"percent", fmt::format("{:.1f}", percent)}};
    };
    return {"bars", Object{{"rows", list_of(chart.bars, row)}}};
  }
  Data operator()(const Document::Figures& figures) const {
    const auto item = [](const Document::Figures::Figure& figure) {
      return Object{{"label", figure.label}, {"value", figure.value}, {"note", figure.note}};
    };
    return {"figures", Object{{"items", list_of(figures.figures, item)}}};
  }
  Data operator()(const Document::List& list) const { return {"list", Object{{"items", texts(list.items)}}}; }
  Data operator()(const Document::Code& code) const { return {"code", Object{{"text", code.text}}}; }
  Data operator()(const Chart& chart) const {
    return {"chart", Object{{"title", chart.title},
                            {"caption", chart.caption},
                            {"height", chart.tall ? "420" : "240"},
                            {"configuration", chart_js_configuration(chart)}}};
  }
};

std::string asset(const std::string& name) {
  return std::string(io::embedded_files().at("analysis/report/assets/" + name));
}

}  // namespace

std::string to_html(const Document& document) {
  const bool draws =
      std::ranges::any_of(document.blocks, [](const auto& b) { return std::holds_alternative<Chart>(b); });
  const Object data{
      {"title", document.title},
      {"blocks", list_of(document.blocks, [](const auto& block) { return std::visit(BlockData{}, block); })},
      {"style", asset("page.css")},
      {"draws", draws},
      {"chart_js", std::string(io::embedded_files().at("chart.min.js"))},
      {"script", asset("charts.js")}};
  kainjow::mustache::mustache page(asset("page.html"));
  std::string html = page.render(data);
  if (!page.is_valid()) throw std::logic_error("page.html: " + page.error_message());
  return io::printable_lines(html);
}

}  // namespace analysis
