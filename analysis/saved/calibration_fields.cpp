// What `calibrate` and `validate` save. A value with an interval is saved as a metric is.
#include "analysis/saved/results.hpp"

namespace analysis {

void fields(Saved saved, RecordingUse& use) { SAVE(use, name, used, ignored, warnings) }

void fields(Saved saved, Comparison& row) {
  Estimate predicted{row.metric, row.unit, row.predicted, "no user got in"};
  SAVE(row, observed)
  saved("predicted", predicted);
  row.unit = predicted.unit;
  row.predicted = predicted.interval;
  saved.derived("error", row.relative_error());
  saved.derived("in_interval", row.in_interval());
  saved("allowed_error", row.allowed);
  saved.derived("passes", row.passes());
}

void fields(Saved saved, Validation& validation) {
  write_heading(saved, "validate", result_format);
  saved.derived("passes", validation.passes());
  SAVE(validation, recording, in_sample)
  saved.at("comparisons").by_name(validation.comparisons, &Comparison::metric, fields);
  SAVE(validation, distance, distance_of, observed_quantiles, predicted_quantiles, notes, result)
}

void fields(Saved saved, FitRow& row) {
  SAVE(row.after, value, low, high)
  SAVE(row, unit, before, pinned, method)
}

void fields(Saved saved, Calibrated& calibrated) {
  write_heading(saved, "calibrate", result_format);
  SAVE(calibrated, name)
  saved.at("values").by_name(calibrated.values, &FitRow::key, fields);
  using Most = std::pair<std::string, double>;
  saved.at("load").by_name<Most>(calibrated.load, &Most::first,
                                 [](Saved value, Most& most) { fields(value, most.second); });
  SAVE(calibrated, notes, recordings, overlay, checks)
}

}  // namespace analysis
