duration: 40m
network: {nodes: 60}
dht: {profile: paper, k: 8, expiry: 20m, purge_lag: 10m}
churn: {mean_session: 1h}
malice: {sniff: {share: 50%}}
workload: {vanish: {objects: 10, scheme: ssdd, timeout: 20m, probe_every: 5m, probe: census}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint b1ca98c01f34c475
# series 52fbc704b6ef7494
# bytes_attackers_total 0
# bytes_probes_total 0
# bytes_total 1299264
# bytes_upkeep_total 1006298
# bytes_workload_total 292966
# departures_total 38
# hostile_online_ratio 0.5
# messages_attackers_total 0
# messages_probes_total 0
# messages_total 11855
# messages_upkeep_total 9438
# messages_workload_total 2417
# nodes_online_mean 60
# stale_contacts_ratio 0.336844625
# upkeep_bytes_per_node_second 6.98818056
# vanish_keys_captured_ratio 0.4
# vanish_shares_captured_ratio 0.62
# vanish_similarity 0.9625
