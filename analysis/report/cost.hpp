#pragma once

#include "analysis/report/document.hpp"
#include "analysis/run/result.hpp"

namespace analysis {

// What a month could cost, in US dollars.
struct MonthlyCost {
  double low;
  double high;
  std::string basis;

  std::string text() const;
};
// A run of a day or more is scaled to a month. A shorter one says nothing of the other hours, so the month lies
// between every pool at its minimum and the run's peak held throughout. Nothing if a machine has no price.
std::optional<MonthlyCost> monthly_cost(const Result& result);

// `$14,932`, or `unknown`.
std::string money(std::optional<double> dollars);

void add_bill_of_materials(Document& document, const Result& result);
// The month under several patterns of use, where the prices came from, and what they leave out.
void add_cost(Document& document, const Result& result);

}  // namespace analysis
