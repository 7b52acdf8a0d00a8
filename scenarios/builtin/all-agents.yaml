version: 2
name: all-agents
description: The tuner, the defender and the reconfiguration planner on one network, of which the water plant's PLCs run 45%.
duration: 12h
network:
  nodes: 150
dht: {profile: paper, expiry: 2h, purge_lag: 80m} # the tuning paper's DHT, four times as fast
churn: {model: exponential, mean_session: 7h}
workload:
  vanish: {objects: 100, shares: 10, threshold: 7, timeout: 2h, probe_every: 15m, probe: census}
agents:
  tuner: {batch: 20, referee_objects: 400}
  reconfig: {}
  defender:
    budget: 100
    reserve: 100% # no measure is selected before the disclosure
    deploy_time: 2h
    share: 45%
    vulnerabilities:
      - {at: 1h, nodes: CVE-1999-0517, probability: 0.9}
sweep:
  seeds: 20
  vary:
    agents.defender.budget: [0, 100]
    agents.tuner.detected_exposure_weight: [0, 1]
    agents.reconfig: [{replan: never}, {avoid_detected: false}, {avoid_detected: true}]
expect:
  # The disclosure releases the budget. The plan cuts off the Internet (22) and one PLC (20).
  defender_cost: {min: 42, max: 99}
  defender_hosts_disconnected_ratio: {min: 0.33}
  # 22 of the 150 nodes are offline from 3 h on: 150 − 22 × 9/12 = 133.5.
  nodes_online_mean: {max: 135}
  # As in `reconfig`, an outage lasts about a minute.
  reconfig_working_ratio: {min: 0.85}
  tuner_regret: {max: 0.05}
