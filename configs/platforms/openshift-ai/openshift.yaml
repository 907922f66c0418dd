# Nothing has checked the calls that OpenShift AI 3 makes, so the CPU that each causes stands in for that doubt too.
cluster:
  control_plane:
    costs:
      read: {range: [12ms, 75ms], basis: &old "fitted on OpenShift AI of 2022, which made about five times the calls for a page"}
      write: {range: [10ms, 75ms], basis: *old}
provenance:
  cluster.control_plane.costs: {origin: assumed, source: "carried over from the fit of 2022"}
