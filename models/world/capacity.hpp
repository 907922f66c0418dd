#pragma once

#include "models/world/scenario.hpp"

namespace models {

// How many fit, by arithmetic on a scenario. Only a run shows how long they wait.
class Capacity {
 public:
  // One size of notebook: a profile of a group.
  struct Notebook {
    const GroupConfig* group;
    const ProfileConfig* profile;
    double share;  // of its group's sessions
    // What it takes from a node: what is set aside for it or, where nothing is, what it uses on average.
    Resources footprint;
  };
  // What a pool with nodes of one size must hold.
  struct Demand {
    Resources room;                                       // of one node
    std::vector<std::pair<Resources, double>> notebooks;  // footprint, and share of the sessions in all pools
    Resources per_user_pod;
    int64_t per_user_pods = 0;
    double standing = 0;  // nodes that services and workloads take, at most

    // For each session that is running anywhere, on nodes with nothing else.
    double nodes_per_session() const { return nodes_per_session(room); }
    double nodes_per_session(const Resources& left) const;
    // With none to spare.
    int nodes_for(double sessions) const;
  };

  explicit Capacity(const Scenario& scenario);

  const std::vector<Notebook>& notebooks() const { return notebooks_; }
  // That there are when every user has all of theirs.
  double sessions() const { return sessions_; }
  double share_of_all(const Notebook& notebook) const;
  bool holds_users(size_t pool) const;
  // The first pool with nodes that holds it.
  std::optional<size_t> home_of(const PodSpec& spec) const;
  // On one node, of the largest notebook that fits. Nothing if none may run there, or if nothing is set aside for them.
  std::optional<Seats> seats(size_t pool) const;
  // Those that the pool holds, and those that may run there and that no pool holds.
  std::vector<Notebook> notebooks_for(size_t pool) const;
  // If its nodes had this room. Nothing if some pod would not fit on one.
  std::optional<Demand> demand(size_t pool, const Resources& room) const;
  size_t workloads_in(size_t pool) const;

 private:
  const Scenario& scenario_;
  std::vector<Notebook> notebooks_;
  double sessions_ = 0;
};

}  // namespace models
