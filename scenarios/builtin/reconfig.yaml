version: 2
name: reconfig
description: A security protocol on eight devices under churn, replanned from stored pheromone whenever a device is lost.
duration: 8h
warmup: 5m
network:
  nodes: 100
churn: {model: exponential, mean_session: 2h, mean_offline: 20m}
agents:
  reconfig:
    replan: warm
expect:
  # A fixed plan of six devices would work (6/7)^6 = 40% of the time.
  reconfig_working_ratio: {min: 0.85}
  # With all eight devices, the proved optimum is 0.478392.
  reconfig_working_efficiency_mean: {min: 0.43, max: 0.4784}
  # Detecting a loss takes two ping timeouts of 10s each.
  reconfig_recovery_seconds_mean: {min: 20, max: 180}
sweep:
  seeds: 10
  vary:
    agents.reconfig.replan: [warm, cold, never]
    churn.mean_session: [15m, 30m, 1h, 2h, 4h]
