version: 2
name: defender
description: An intruder attacks a water plant whose three PLCs run DHT nodes that hold Vanish shares, and a defender deploys measures.
duration: 10h
network:
  nodes: 120
dht:
  profile: vuze-2009
churn: {model: exponential, mean_session: 6h}
workload:
  vanish: {objects: 20, shares: 10, threshold: 7, timeout: 8h, probe_every: 15m, probe: census}
agents:
  defender:
    # Without graph and measures, this is the paper's water plant with its 36 measures.
    budget: 100
    share: 15% # of the DHT's hosts, a third to each PLC
    vulnerabilities:
      - {at: 3h, nodes: "vulExists(192.168.0.1,*)"}
sweep:
  vary:
    agents.defender.budget: [0, 15, 20, 50, 100]
  seeds: 20
expect:
  # Disconnecting the Internet (22) and a PLC (20) is optimal from the start, and a plan must cost less than 100.
  defender_cost: {min: 42, max: 99}
  # One plan at the start, and one when the vulnerability appears.
  defender_plans_total: {min: 2}
  # With no measures the risk is 937 for the nodes and 356 for the hosts: 1,293.
  defender_risk: {max: 600}
  # Sniffing harms no lookup, so this is as in quickstart: 4 probes in 40 find what should be gone.
  vanish_similarity: {min: 0.87, max: 0.94}
