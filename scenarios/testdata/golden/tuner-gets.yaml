duration: 90m
network: {nodes: 40}
dht: {profile: paper, k: 8, expiry: 10m, purge_lag: 5m}
churn: {mean_session: 1h}
malice: {drop: {share: 10%}}
workload: {vanish: {objects: 5, shares: 5, timeout: 10m, probe_every: 2m, probe: get}}
agents: {tuner: {method: estimate, shares: {min: 3, max: 7}, batch: 5, batches: 15, batch_every: 5m, referee_objects: 20}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 2df63c82a647d1e5
# series b6e37ef4c8930f36
# bytes_attackers_total 0
# bytes_probes_total 8804621
# bytes_total 11896814
# bytes_upkeep_total 1088356
# bytes_workload_total 2003837
# departures_total 56
# hostile_online_ratio 0.1
# messages_attackers_total 0
# messages_probes_total 75494
# messages_total 103374
# messages_upkeep_total 11537
# messages_workload_total 16343
# nodes_online_mean 40
# stale_contacts_ratio 0.122497666
# tuner_batches_total 15
# tuner_feasible_choices 4
# tuner_keys_captured_ratio 0
# tuner_lifetime_seconds_p50 600
# tuner_regret 0
# tuner_shares 7
# tuner_similarity 0.904166667
# tuner_threshold 5
# upkeep_bytes_per_node_second 5.03868519
# vanish_keys_captured_ratio 0
# vanish_shares_captured_ratio 0.08
# vanish_similarity 0.8
