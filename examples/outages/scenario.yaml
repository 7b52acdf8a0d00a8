description: How much do bursts of loss delay lookups among nodes that restart?
duration: 1h
network:
  nodes: 200
  burst_loss: {start: 1%, length: 10}
  restarts: {uptime: 27m, downtime: 3m}
dht: {profile: kademlia, persistent: true}
workload:
  lookups: {count: 500}
expect:
  # Each host makes exactly two cycles, and is online for 90% of each.
  departures_total: {min: 400, max: 400}
  nodes_online_mean: {min: 179.99, max: 180.01}
sweep:
  seeds: 2
  vary:
    network.burst_loss.length: [1, 10]
