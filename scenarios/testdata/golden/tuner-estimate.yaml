duration: 90m
network: {nodes: 40}
dht: {profile: paper, k: 8, expiry: 10m, purge_lag: 5m}
churn: {mean_session: 1h}
malice: {drop: {share: 10%}}
workload: {vanish: {objects: 5, shares: 5, timeout: 10m, probe_every: 2m, probe: census}}
agents: {tuner: {method: estimate, shares: {min: 3, max: 7}, batch: 5, batches: 15, batch_every: 5m, referee_objects: 20}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 7ea48d705a3ea977
# series 5d7d17e4bea4142d
# bytes_attackers_total 0
# bytes_probes_total 0
# bytes_total 3228377
# bytes_upkeep_total 1102719
# bytes_workload_total 2125658
# departures_total 56
# hostile_online_ratio 0.1
# messages_attackers_total 0
# messages_probes_total 0
# messages_total 28452
# messages_upkeep_total 10892
# messages_workload_total 17560
# nodes_online_mean 40
# stale_contacts_ratio 0.247603997
# tuner_batches_total 15
# tuner_feasible_choices 3
# tuner_keys_captured_ratio 0
# tuner_lifetime_seconds_p50 600
# tuner_regret 0
# tuner_shares 7
# tuner_similarity 0.883333333
# tuner_threshold 5
# upkeep_bytes_per_node_second 5.10518056
# vanish_keys_captured_ratio 0
# vanish_shares_captured_ratio 0.08
# vanish_similarity 0.8
