// Finds causes by experiment: the same runs again, with one suspect lifted.
#include <fmt/format.h>

#include "analysis/diagnosis/diagnosis.hpp"
#include "io/error.hpp"

namespace analysis {
namespace {

// A figure that should be better, in one run that shows the trouble.
struct Trouble {
  std::string metric;
  size_t run = 0;
  bool as_judged = false;  // as the objective on it has it: for the worst cohort
  double sign = 1;         // -1 if more is better
};

class Inquiry {
 public:
  explicit Inquiry(const Experiment& experiment) : experiment_(experiment), study_(experiment.study) {}

  std::optional<Trouble> miss_of(size_t objective) const {
    const Objective& missed = study_.objectives[objective];
    const auto& runs = experiment_.runs;
    const auto run = std::ranges::find_if(runs, [&](const Replication& one) {
      return one.objectives[objective] && !missed.allows(*one.objectives[objective]);
    });
    if (run == runs.end() || missed.limits_spending) return std::nullopt;
    const auto number = static_cast<size_t>(run - runs.begin());
    // A time that is infinite, because too many never got in, cannot be halved. Their number can.
    const std::string& failures = study_.metrics[study_.metric_index(missed.metric)].failures;
    if (std::isinf(*run->objectives[objective]) && !failures.empty()) return Trouble{failures, number};
    return Trouble{missed.metric, number, true, missed.at_most ? 1.0 : -1.0};
  }

  // In the mildest of the runs in which it is at least its mean.
  Trouble typical(const Harm& harm) const {
    const size_t index = study_.metric_index(harm.metric);
    const auto run = std::ranges::min_element(experiment_.runs, {}, [&](const Replication& one) {
      return one.values[index] >= std::floor(harm.mean) ? *one.values[index] : INFINITY;
    });
    return {harm.metric, static_cast<size_t>(run - experiment_.runs.begin())};
  }

  // Nothing unless a lift improves the figure by more than this share of it.
  std::optional<Bottleneck> cause_of(const Trouble& trouble, double least_share, const Objective* enough = nullptr) {
    Scene& scene = scene_of(trouble.run);
    const double before = figure(trouble, study_, experiment_.runs[trouble.run]);
    if (std::isinf(before)) return std::nullopt;
    const auto gain = [&](const Lifted& lifted) { return before - figure(trouble, lifted); };
    double best = 0;
    for (size_t next = 0; next < scene.singles.size(); ++next) {
      simulate(scene.singles, next, enough != nullptr ? 2 : scene.singles.size(), trouble.run);
      const Lifted& lifted = scene.singles[next];
      if (enough != nullptr && trouble.as_judged && enough->allows(trouble.sign * figure(trouble, lifted)))
        return finding(trouble, scene, lifted);
      best = std::max(best, gain(lifted));
    }
    const double least = least_share * std::abs(before);
    // What is left when everything is lifted is the ordinary start, and no harm.
    const bool halved = best >= std::abs(before) / 2;
    if (!halved && scene.singles.size() > 1) {
      if (scene.together.empty()) combine(scene);
      simulate(scene.together, 0, 1, trouble.run);
      if (const double all = gain(scene.together.front()); all > least && best < all / 2)
        return jointly(trouble, scene, before, all);
    }
    // Of those that do about as well as the best, the one nearest the root.
    auto root = std::ranges::find_if(scene.singles, [&](const Lifted& lifted) { return gain(lifted) >= 0.9 * best; });
    if (best <= least) return std::nullopt;
    // A warm node saves both its boot and its pull. The larger part is the cause.
    const auto kind_of = [](const Lifted& lifted) { return lifted.causes.front().kind; };
    const auto pull = std::ranges::find(scene.singles, Cause::image_pull, kind_of);
    if (kind_of(*root) == Cause::node_boot && pull != scene.singles.end() && gain(*pull) > best / 2) root = pull;
    return finding(trouble, scene, *root);
  }

  // For a trouble that no lift relieved: the first suspect whose sign is proof enough, as a pod that fits nowhere is.
  std::optional<Bottleneck> cause_beyond_settings(const Trouble& trouble) {
    const Scene& scene = scene_of(trouble.run);
    if (scene.evident.empty()) return std::nullopt;
    Bottleneck cause = scene.evident.front();
    cause.sentence = describe(cause, study_.scenario, scene.metrics) + '.';
    return cause;
  }

 private:
  struct Lifted {
    std::vector<Bottleneck> causes;
    std::string text;
    Study study;
    std::optional<Replication> run;
  };
  // The suspects in one run.
  struct Scene {
    Estimates metrics;
    std::vector<Lifted> singles;
    std::vector<Lifted> together;  // all of them, and then all but each in turn
    std::vector<Bottleneck> evident;
  };

  // It leaves out a cause that no setting lifts.
  Lifted lift(const std::vector<Bottleneck>& causes) const {
    Lifted lifted{.study = study_};
    for (const Bottleneck& cause : causes) {
      const Relief relief = relieve(lifted.study, cause, cause.kind == Cause::seats ? 4 : 10);
      if (relief.text.empty()) continue;
      try {
        lifted.study = lifted.study.overlaid(relief.overlay);
      } catch (const io::InputError&) {
        continue;  // as when an objective names the event that would be removed
      }
      lifted.causes.push_back(cause);
      lifted.text = relief.text;
    }
    return lifted;
  }

  Scene& scene_of(size_t run) {
    const auto [place, added] = scenes_.try_emplace(run);
    Scene& scene = place->second;
    if (!added) return scene;
    scene.metrics = estimate(study_, {experiment_.runs[run]});
    for (const Bottleneck& suspect : suspects_in(study_.scenario, scene.metrics)) {
      if (Lifted lifted = lift({suspect}); !lifted.causes.empty()) scene.singles.push_back(std::move(lifted));
      if (speaks_for_itself(suspect.kind)) scene.evident.push_back(suspect);
    }
    return scene;
  }

  static bool speaks_for_itself(Cause kind) {
    return kind == Cause::no_suitable_pool || kind == Cause::no_room || kind == Cause::memory ||
           kind == Cause::step_failures || kind == Cause::step_evictions || kind == Cause::patience;
  }

  static std::vector<Bottleneck> all_but(const Scene& scene, const Lifted* omitted) {
    std::vector<Bottleneck> causes;
    for (const Lifted& single : scene.singles) {
      if (&single != omitted) causes.push_back(single.causes.front());
    }
    return causes;
  }
  void combine(Scene& scene) const { scene.together.push_back(lift(all_but(scene, nullptr))); }

  void simulate(std::vector<Lifted>& all, size_t from, size_t count, size_t run) const {
    if (all[from].run) return;
    std::vector<Job> jobs;
    for (size_t i = from; i < std::min(from + count, all.size()); ++i)
      jobs.push_back({&all[i].study, experiment_.seed, experiment_.first + static_cast<int>(run)});
    for (Replication& replication : experiment_.simulate(jobs)) all[from++].run = std::move(replication);
  }

  // Lower is better.
  static double figure(const Trouble& trouble, const Study& study, const Replication& run) {
    const auto objective = std::ranges::find(study.objectives, trouble.metric, &Objective::metric);
    const auto value = trouble.as_judged ? run.objectives[objective - study.objectives.begin()]
                                         : run.judged[study.metric_index(trouble.metric)];
    return value ? trouble.sign * *value : INFINITY;
  }
  static double figure(const Trouble& trouble, const Lifted& lifted) {
    return figure(trouble, lifted.study, *lifted.run);
  }

  // No single lift does half of what all do. The causes are those that all the others cannot do without.
  std::optional<Bottleneck> jointly(const Trouble& trouble, Scene& scene, double before, double all) const {
    if (scene.together.size() == 1) {
      for (const Lifted& single : scene.singles) scene.together.push_back(lift(all_but(scene, &single)));
      simulate(scene.together, 1, scene.singles.size(), trouble.run);
    }
    const auto left = [&](size_t i) { return before - figure(trouble, scene.together[i + 1]); };
    double least = all;
    for (size_t i = 0; i < scene.singles.size(); ++i) least = std::clamp(left(i), 0.0, least);
    std::vector<const Lifted*> needed;
    for (size_t i = 0; i < scene.singles.size(); ++i) {
      if (all - left(i) >= (all - least) / 2 && (least < all || needed.empty())) needed.push_back(&scene.singles[i]);
    }
    Bottleneck root = needed.front()->causes.front();
    for (const Lifted* one : needed)
      root.sentence += describe(one->causes.front(), study_.scenario, scene.metrics) + ". ";
    root.sentence += "No one change is enough: with every limit lifted, " + change(trouble, scene.together.front());
    return root;
  }

  std::string change(const Trouble& trouble, const Lifted& lifted) const {
    const models::Unit unit = study_.metrics[study_.metric_index(trouble.metric)].unit;
    return fmt::format("{} {} from {} to {}{}.", trouble.metric, trouble.sign > 0 ? "falls" : "rises",
                       show_value(trouble.sign * figure(trouble, study_, experiment_.runs[trouble.run]), unit),
                       show_value(trouble.sign * figure(trouble, lifted), unit),
                       trouble.run > 0 ? " in a run that shows it" : "");
  }

  Bottleneck finding(const Trouble& trouble, const Scene& scene, const Lifted& lifted) const {
    Bottleneck cause = lifted.causes.front();
    cause.sentence = fmt::format("{}. With {}, {}", describe(cause, study_.scenario, scene.metrics), lifted.text,
                                 change(trouble, lifted));
    // Another pool, group or service may have the same trouble.
    for (const Lifted& other : scene.singles) {
      const Bottleneck& twin = other.causes.front();
      if (twin.kind != cause.kind || twin.subject == cause.subject || !other.run) continue;
      if (figure(trouble, other) < 0.95 * figure(trouble, study_, experiment_.runs[trouble.run]) && trouble.sign > 0)
        cause.sentence += ' ' + describe(twin, study_.scenario, scene.metrics) + '.';
    }
    return cause;
  }

  const Experiment& experiment_;
  const Study& study_;
  std::map<size_t, Scene> scenes_;  // by run
};

constexpr double beyond_noise = 0.05;

Bottleneck explain_miss(Inquiry& inquiry, const Trouble& trouble, const Objective* enough) {
  auto cause = inquiry.cause_of(trouble, beyond_noise, enough);
  if (!cause) cause = inquiry.cause_beyond_settings(trouble);
  return cause.value_or(Bottleneck{
      Cause::none, "", fmt::format("Nothing ran out: lifting every limit leaves {} about as it is.", trouble.metric)});
}

}  // namespace

Bottleneck find_cause_of_miss(const Experiment& experiment, size_t objective, bool hasty) {
  const Objective& missed = experiment.study.objectives[objective];
  const Estimate judged = judge(experiment.study, experiment.runs)[objective].judged;
  if (!judged.interval)
    return {Cause::none, "", fmt::format("{} is unknown: {}.", missed.metric, judged.unknown_because)};
  Inquiry inquiry(experiment);
  if (const auto trouble = inquiry.miss_of(objective))
    return explain_miss(inquiry, *trouble, hasty ? &missed : nullptr);
  return {missed.limits_spending ? Cause::spending : Cause::none, "",
          fmt::format("{} reached {}.", missed.metric, show_value(missed.unfavourable(*judged.interval), missed.unit))};
}

Bottleneck find_bottleneck(const Experiment& experiment, std::vector<Harm>& harms) {
  Inquiry inquiry(experiment);
  std::optional<Bottleneck> found;
  const std::vector<Verdict> verdicts = judge(experiment.study, experiment.runs);
  for (size_t i = 0; i < verdicts.size() && !found; ++i) {
    if (const auto trouble = verdicts[i].met ? std::nullopt : inquiry.miss_of(i))
      found = explain_miss(inquiry, *trouble, nullptr);
  }
  for (Harm& harm : harms) {
    const Bottleneck cause = explain_miss(inquiry, inquiry.typical(harm), nullptr);
    if (cause.kind == Cause::none) continue;
    harm.cause = cause.sentence;
    if (!found || found->kind == Cause::none) found = cause;
  }
  // Slowness that nobody has bounded is named only if a fifth of it can be removed.
  for (size_t i = 0; i < experiment.study.metrics.size() && !found; ++i) {
    const Metric& metric = experiment.study.metrics[i];
    const double unnoticed = metric.in_cohort.empty() ? 0 : 5;  // seconds of a user's wait
    if (metric.symptom && experiment.runs.front().values[i] > unnoticed) found = inquiry.cause_of({metric.name}, 0.2);
  }
  return found.value_or(Bottleneck{Cause::none, "", "Nothing ran out."});
}

}  // namespace analysis
