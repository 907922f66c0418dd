#include "models/workloads/pipelines/pipelines.hpp"

namespace models {

Pipelines::Pipelines(const PipelineEngineConfig& engine, const std::vector<PipelineConfig>& pipelines,
                     const Calendar& calendar, Cluster& cluster, WorkloadObserver& observer, sim::Seed seed)
    : config_(engine.api_server),
      observer_(observer),
      server_cpu_(config_.cores),
      server_times_((seed / "api server").stream()),
      server_client_(cluster.control_plane, Level::workload_low, config_.client),
      agent_client_(cluster.control_plane, Level::workload_low, engine.agent_client),
      agent_(engine.agent_workers, [this](size_t run) { return persist(run); }),
      controller_(engine, cluster, observer, [this](size_t run) { agent_.add(rows_[run].key); }) {
  for (const PipelineConfig& config : pipelines) {
    const sim::Seed own = seed / "runs" / config.name;
    Source& source =
        sources_.emplace_back(Source{config, sources_.size(), own, config.submissions.draw(calendar, own / "arrival")});
    unseen_ += source.arrivals.size();
    sim::spawn(admit(source, 0));
  }
}

void Pipelines::submit_again(const Repeat& repeat) {
  for (Source& source : sources_) {
    const size_t first = source.arrivals.size();
    std::ranges::copy(source.config.submissions.draw(repeat, source.seed), std::back_inserter(source.arrivals));
    unseen_ += source.arrivals.size() - first;
    sim::spawn(admit(source, first));
  }
}

// Runs that come together have one client; otherwise each has its own.
sim::Task<> Pipelines::admit(Source& source, size_t from) {
  const size_t end = source.arrivals.size();
  const size_t each = source.config.submissions.arrival.as<arrival::Together>() != nullptr ? end - from : 1;
  for (size_t first = from; first < end; first += each) {
    co_await sim::sleep_until(source.arrivals[first].at);
    sim::spawn(client(source, first, each));
  }
}

sim::Task<> Pipelines::answer(const sim::RandomDuration& cpu) {
  co_await server_cpu_.run(cpu.sample(server_times_));
  co_await sim::sleep(config_.database.sample(server_times_));
}

// As Kubeflow's benchmark: create one after another, poll until all have ended, then get and delete each.
sim::Task<> Pipelines::client(Source& source, size_t first, size_t count) {
  sim::Time began = sim::now();
  const auto timed = [&](RunCall call) {
    observer_.on(RunCallEnded{source.index, call, sim::now() - std::exchange(began, sim::now())});
  };
  std::vector<size_t> runs;
  for (size_t i = first; i < first + count; ++i) {
    co_await answer(config_.create_cpu);
    co_await server_client_.insist(Call{Verb::create});
    runs.push_back(controller_.create(source.config, source.index, source.seed / i));
    rows_.push_back({source, sim::WorkQueue::Key(runs.back())});
    ++source.created;
    ++source.active;
    timed(RunCall::create);
  }
  for (std::vector<size_t> open = runs; !open.empty();) {
    co_await sim::sleep(source.config.poll_interval);
    const std::vector<size_t> asked = std::exchange(open, {});
    for (const size_t run : asked) {
      co_await answer(config_.call_cpu);
      if (!rows_[run].shows_end) open.push_back(run);
    }
  }
  began = sim::now();
  for (size_t i = 0; i < count; ++i) {
    co_await answer(config_.call_cpu);
    timed(RunCall::get);
  }
  for (size_t i = 0; source.config.deletes && i < count; ++i) {
    co_await server_client_.insist(Call{Verb::remove});
    controller_.remove(runs[i]);
    co_await answer(config_.call_cpu);
    timed(RunCall::remove);
  }
  unseen_ -= count;
  client_done_.notify_all();
}

sim::Task<> Pipelines::persist(size_t run) {
  Row& row = rows_[run];
  co_await agent_client_.insist(Call{Verb::get});
  const std::optional<sim::Time> ended = controller_.ended(run);
  co_await answer(config_.call_cpu);
  if (!ended || std::exchange(row.shows_end, true)) co_return;
  --row.source.active;
  observer_.on(RunCallEnded{row.source.index, RunCall::status, sim::now() - *ended});
  co_await server_client_.insist(Call{Verb::update});  // labels the workflow as persisted
}

sim::Task<> Pipelines::all_ended() {
  while (unseen_ > 0) co_await client_done_.wait();
}

void Pipelines::cut_off() {
  controller_.cut_off();
  for (const Source& source : sources_) {
    for (size_t i = source.created; i < source.arrivals.size(); ++i)
      observer_.on(RunEnded{source.index, RunOutcome::unfinished});
  }
}

void Pipelines::describe(WorkloadSample& sample) const {
  for (const Source& source : sources_) sample.active_runs.push_back(source.active);
  sample.workflow_backlog = controller_.backlog();
  sample.workflow_throttled = controller_.throttled();
  sample.persistence_backlog = agent_.depth();
}

}  // namespace models
