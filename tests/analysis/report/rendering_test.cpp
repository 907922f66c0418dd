#include <cmath>

#include <doctest/doctest.h>

#include "analysis/report/answers.hpp"
#include "tests/support/paths.hpp"

using analysis::Chart;
using analysis::Document;
using analysis::to_html;
using analysis::to_markdown;
using test::contains;

namespace {

// The same text in every place that can hold any.
Document everywhere(const std::string& text) {
  return {
      text,
      {Document::Heading{text}, Document::Paragraph{text}, Document::Table{{text}, {{text}}},
       Document::Bars{{{text, 1, text}}}, Document::Figures{{{text, text, text}}}, Document::List{{text}},
       Chart{text, {text, {{1, text}}}, {text}, {{text, Chart::Style::line, {{0, 1}, {1, 2}}}}, {{1, text}}, text}}};
}

}  // namespace

TEST_CASE("report: no text becomes markup in HTML") {
  Document document = everywhere("\"'><odd>{{title}}");
  document.add(Document::Code{"</pre><odd>"});
  const std::string html = to_html(document);
  CHECK_FALSE(contains(html, "<odd>"));
  CHECK(contains(html, "<h1>&quot;&apos;&gt;&lt;odd&gt;{{title}}</h1>"));
}

TEST_CASE("report: no text becomes markup in Markdown") {
  const std::string markdown = to_markdown(everywhere("<odd> [a](b) | *c*\n# d"));
  for (const char* markup : {"<odd>", "[a](b)", ") | *", "\n# d"}) CHECK_FALSE(contains(markdown, markup));
  CHECK(contains(markdown, R"(- &lt;odd&gt; \[a\](b) \| \*c\* # d)"));
}

TEST_CASE("report: code cannot close its own fence") {
  CHECK(to_markdown({"", {Document::Code{"a\n```\nb\n"}}}) == "````\na\n```\nb\n````\n");
}

TEST_CASE("report: a page without charts carries no script") {
  CHECK_FALSE(contains(to_html({"title", {Document::Paragraph{"text"}}}), "<script"));
}

TEST_CASE("report: an unknown point is a gap, not a zero") {
  const Chart chart{"title", {"x"}, {"y"}, {{"a", Chart::Style::line, {{0, 4}, {1, NAN}, {2, 8}}}}};
  CHECK(contains(chart_js_configuration(chart), "[[0,4],[1,null],[2,8]]"));
  CHECK(contains(to_markdown({"", {chart}}), "| a | 4 | 8 | ▅█ |"));
}

TEST_CASE("report: spans are not joined to each other") {
  const Chart chart{.series = {{"a", Chart::Style::spans, {{0, 1}, {2, 1}, {3, 2}, {5, 2}}}}};
  CHECK(contains(chart_js_configuration(chart), "[[0,1],[2,1],[null,null],[3,2],[5,2],[null,null]]"));
}

TEST_CASE("report: the command comes before the appendix") {
  const Document report{"", {Document::Heading{"Body"}, Document::Heading{"Appendix", Document::Rank::appendix}}};
  const std::string text = to_markdown(analysis::Reproduction{"spawncast run x", "1.2"}.added_to(report));
  CHECK(text.find("Body") < text.find("spawncast run x"));
  CHECK(text.find("spawncast run x") < text.find("Appendix"));
}
