#pragma once

#include <string>
#include <variant>
#include <vector>

#include "analysis/report/chart.hpp"

namespace analysis {

// What a command has to say, apart from how it is shown. All text is plain: each renderer escapes it.
struct Document {
  enum class Tone { plain, good, bad, caution };
  // A part holds sections. From an appendix on, everything is for look-up.
  enum class Rank { section, part, appendix };

  struct Heading {
    std::string text;
    Rank rank = Rank::section;
  };
  struct Paragraph {
    std::string text;
    Tone tone = Tone::plain;
  };
  struct Table {
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;
    std::vector<Tone> tones;  // of the first rows. Only HTML shows them, so the cells must say it too
  };
  // Horizontal bars, drawn to the scale of the longest.
  struct Bars {
    struct Bar {
      std::string label;
      double size;
      std::string note;
    };
    std::vector<Bar> bars;
  };
  // The few numbers that a reader takes away.
  struct Figures {
    struct Figure {
      std::string label;
      std::string value;
      std::string note;
    };
    std::vector<Figure> figures;
  };
  struct List {
    std::vector<std::string> items;
  };
  // A command or a file, to be copied as it is.
  struct Code {
    std::string text;
  };
  using Block = std::variant<Heading, Paragraph, Table, Bars, Figures, List, Code, Chart>;

  std::string title;
  std::vector<Block> blocks;

  void heading(std::string text) { blocks.emplace_back(Heading{std::move(text)}); }
  void paragraph(std::string text, Tone tone = Tone::plain) { blocks.emplace_back(Paragraph{std::move(text), tone}); }
  void add(Block block) { blocks.push_back(std::move(block)); }
};

std::string to_terminal(const Document& document);
std::string to_markdown(const Document& document);
// One page that needs no other file and no network.
std::string to_html(const Document& document);

}  // namespace analysis
