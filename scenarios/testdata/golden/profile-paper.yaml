duration: 70m
network: {nodes: 60}
dht: {profile: paper, expiry: 40m}
churn: {mean_session: 1h}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 3144710f69e98b35
# series 32f13869becb9f34
# bytes_attackers_total 0
# bytes_probes_total 1490178
# bytes_total 6673397
# bytes_upkeep_total 3455512
# bytes_workload_total 1727707
# departures_total 69
# hostile_online_ratio 0
# lookup_exact_ratio 1
# lookup_hops_mean 1.3
# lookup_messages_mean 56.41
# lookup_recall_ratio 0.984
# lookup_seconds_p50 30.91
# lookup_seconds_p90 36.16
# lookup_seconds_p95 40.86
# lookup_seconds_p99 45.91
# lookup_timeouts_mean 16.37
# lookups_total 100
# messages_attackers_total 0
# messages_probes_total 9867
# messages_total 47461
# messages_upkeep_total 26564
# messages_workload_total 11030
# nodes_online_mean 60
# stale_contacts_ratio 0.305070119
# upkeep_bytes_per_node_second 13.7123492
# values_get_seconds_p50 0.1403
# values_get_seconds_p90 0.2964
# values_get_seconds_p95 0.3884
# values_get_seconds_p99 5.204
# values_gets_total 70
# values_holders_online_ratio 0.8
# values_put_seconds_p50 31.2
# values_put_seconds_p90 37.15
# values_put_seconds_p99 41.98
# values_puts_total 25
# values_success_ratio 0.742857143
# vanish_keys_captured_ratio 0
# vanish_shares_captured_ratio 0
# vanish_similarity 0.833333333
