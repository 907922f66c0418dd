#include "io/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "analysis/report/document.hpp"
#include "parameters/values.hpp"

namespace analysis {
namespace {

using io::printable;
using Row = std::vector<std::string>;

size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; });
}

std::string wrapped(const std::string& text) {
  constexpr size_t columns = 100;
  std::string out;
  size_t used = 0;
  for (const std::string& word : io::split(printable(text), ' ')) {
    const bool fits = used + 1 + width_of(word) <= columns;
    if (used > 0) out += fits ? ' ' : '\n';
    used = (fits && used > 0 ? used + 1 : 0) + width_of(word);
    out += word;
  }
  return out + '\n';
}

std::string aligned(const std::vector<Row>& rows) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string out;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      out += "  " + printable(row[i]) + std::string(widths[i] - width_of(row[i]), ' ');
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

std::vector<Row> rows_of(const Document::Bars& chart) {
  double longest = 0;
  for (const auto& bar : chart.bars) longest = std::max(longest, bar.size);
  std::vector<Row> rows;
  for (const auto& bar : chart.bars) {
    std::string line = bar.size > 0 && bar.size * 80 < longest ? "▏" : "";
    for (long i = 0; longest > 0 && i < std::lround(40 * bar.size / longest); ++i) line += "█";
    rows.push_back({bar.label, line, bar.note});
  }
  return rows;
}

std::vector<Row> rows_of(const Document::Figures& figures) {
  std::vector<Row> rows;
  rows.reserve(figures.figures.size());
  for (const auto& figure : figures.figures) rows.push_back({figure.label, figure.value, figure.note});
  return rows;
}

// Each character is as tall as the highest of the points that it stands for.
std::string sparkline(const std::vector<double>& values, double top) {
  constexpr std::array levels{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const size_t width = std::min<size_t>(values.size(), 32);
  std::string line;
  for (size_t i = 0; i < width; ++i) {
    const size_t first = i * values.size() / width;
    const double highest = std::ranges::max(std::span(values).subspan(first, (i + 1) * values.size() / width - first));
    line += levels[top > 0 ? std::lround(std::clamp(highest / top, 0.0, 1.0) * (levels.size() - 1)) : 0];
  }
  return line;
}

// Spans have no outline, so a chart of nothing else gives no rows.
Document::Table outline_of(const Chart& chart) {
  Document::Table table{{chart.y.label, "lowest", "highest", "by " + chart.x.label}};
  for (const Chart::Series& series : chart.series) {
    std::vector<double> values;
    for (const Chart::Point& point : series.points) {
      if (std::isfinite(point.y)) values.push_back(point.y);
    }
    if (values.empty() || series.style == Chart::Style::spans) continue;
    const auto [lowest, highest] = std::ranges::minmax(values);
    table.rows.push_back({series.name, show_value(lowest, models::Unit::number),
                          show_value(highest, models::Unit::number),
                          lowest == highest ? "constant" : sparkline(values, highest)});
  }
  return table;
}

Document::Table bins_of(const Chart& chart) {
  Document::Bars bars;
  for (const Chart::Point& point : chart.series.front().points)
    bars.bars.push_back({show_value(point.x, models::Unit::number), point.y, fmt::format("{:.1f}", point.y)});
  return {{chart.x.label, "", chart.y.label}, rows_of(bars)};
}

template <class Renderer>
std::string outline(const Renderer& render, const Chart& chart) {
  const Document::Table table = outline_of(chart);
  if (table.rows.empty()) return "";
  std::string text = chart.title + '.';
  for (const Chart::Mark& mark : chart.marks) text += fmt::format(" Marked: {}.", mark.label);
  if (!chart.caption.empty()) text += ' ' + chart.caption;
  const bool histogram = chart.series.size() == 1 && chart.series.front().style == Chart::Style::bars;
  return render(Document::Paragraph{text}) + render(histogram ? bins_of(chart) : table);
}

std::string lines_of(const Document::Code& code, const char* indent) {
  std::string out;
  for (const std::string& line : io::split(io::trim(code.text), '\n')) out += indent + printable(line) + '\n';
  return out;
}

std::string escaped(const std::string& text) {
  std::string out;
  const std::string plain = printable(text);
  const auto in_word = [&](size_t i) {
    return i < plain.size() && std::isalnum(static_cast<unsigned char>(plain[i])) != 0;
  };
  for (size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    const bool special = std::string_view("\\`*[]|~$").find(c) != std::string_view::npos ||
                         (c == '_' && !(in_word(i - 1) && in_word(i + 1))) ||
                         (i == 0 && (c == '#' || c == '-' || c == '+' || c == '=') && !in_word(1));
    out += c == '<'   ? "&lt;"
           : c == '>' ? "&gt;"
           : c == '&' ? "&amp;"
           : special  ? std::string{'\\', c}
                      : std::string(1, c);
  }
  return out;
}

std::string markdown_table(const Row& header, const std::vector<Row>& rows) {
  const auto line = [&](Row row) {
    row.resize(header.size());
    std::ranges::transform(row, row.begin(), escaped);
    return fmt::format("| {} |\n", fmt::join(row, " | "));
  };
  std::string out = line(header) + fmt::format("|{}|\n", fmt::join(Row(header.size(), "---"), "|"));
  for (const Row& row : rows) out += line(row);
  return out;
}

struct Terminal {
  std::string operator()(const Document::Heading& heading) const { return printable(heading.text) + '\n'; }
  std::string operator()(const Document::Paragraph& paragraph) const { return wrapped(paragraph.text) + '\n'; }
  std::string operator()(const Document::Bars& bars) const { return aligned(rows_of(bars)) + '\n'; }
  std::string operator()(const Document::Table& table) const {
    std::vector<Row> rows = table.rows;
    rows.insert(rows.begin(), table.header);
    return aligned(rows) + '\n';
  }
  std::string operator()(const Document::Figures& figures) const { return aligned(rows_of(figures)) + '\n'; }
  std::string operator()(const Document::List& list) const {
    std::string out;
    for (const std::string& item : list.items) out += wrapped("- " + item);
    return out + '\n';
  }
  std::string operator()(const Document::Code& code) const { return lines_of(code, "    ") + '\n'; }
  std::string operator()(const Chart& chart) const { return outline(*this, chart); }
};

struct Markdown {
  std::string operator()(const Document::Heading& heading) const {
    return fmt::format("{} {}\n\n", heading.rank == Document::Rank::part ? "#" : "##", escaped(heading.text));
  }
  std::string operator()(const Document::Paragraph& paragraph) const { return escaped(paragraph.text) + "\n\n"; }
  std::string operator()(const Document::Bars& bars) const {
    return markdown_table({"", "", ""}, rows_of(bars)) + '\n';
  }
  std::string operator()(const Document::Table& table) const { return markdown_table(table.header, table.rows) + '\n'; }
  std::string operator()(const Document::Figures& figures) const {
    return markdown_table({"", "", ""}, rows_of(figures)) + '\n';
  }
  std::string operator()(const Document::List& list) const {
    std::string out;
    for (const std::string& item : list.items) out += "- " + escaped(item) + '\n';
    return out + '\n';
  }
  std::string operator()(const Document::Code& code) const {
    std::string fence = "```";
    while (code.text.find(fence) != std::string::npos) fence += '`';
    return fmt::format("{0}\n{1}{0}\n\n", fence, lines_of(code, ""));
  }
  std::string operator()(const Chart& chart) const { return outline(*this, chart); }
};

template <class Renderer>
std::string render(std::string out, const Document& document) {
  for (const Document::Block& block : document.blocks) out += std::visit(Renderer{}, block);
  if (out.ends_with("\n\n")) out.pop_back();
  return out;
}

}  // namespace

std::string to_terminal(const Document& document) {
  return render<Terminal>(document.title.empty() ? "" : printable(document.title) + "\n\n", document);
}

std::string to_markdown(const Document& document) {
  return render<Markdown>(document.title.empty() ? "" : fmt::format("# {}\n\n", escaped(document.title)), document);
}

}  // namespace analysis
