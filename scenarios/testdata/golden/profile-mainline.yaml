duration: 70m
network: {nodes: 60}
dht: {profile: mainline, expiry: 40m}
churn: {mean_session: 1h}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint f3ce9ada94feb297
# series 4b3c7d40ca980957
# bytes_attackers_total 0
# bytes_probes_total 491329
# bytes_total 12002312
# bytes_upkeep_total 10895329
# bytes_workload_total 615654
# departures_total 69
# hostile_online_ratio 0
# lookup_exact_ratio 1
# lookup_hops_mean 1.5
# lookup_messages_mean 19.6
# lookup_recall_ratio 0.97125
# lookup_seconds_p50 2.253
# lookup_seconds_p90 4
# lookup_seconds_p95 4.172
# lookup_seconds_p99 4.267
# lookup_timeouts_mean 1.82
# lookups_total 100
# messages_attackers_total 0
# messages_probes_total 4197
# messages_total 98774
# messages_upkeep_total 89615
# messages_workload_total 4962
# nodes_online_mean 60
# stale_contacts_ratio 0.158301158
# upkeep_bytes_per_node_second 43.2354325
# values_get_seconds_p50 0.06213
# values_get_seconds_p90 0.2681
# values_get_seconds_p95 0.3063
# values_get_seconds_p99 0.5778
# values_gets_total 70
# values_holders_online_ratio 0.564102564
# values_put_seconds_p50 2.69
# values_put_seconds_p90 4.319
# values_put_seconds_p99 4.738
# values_puts_total 25
# values_success_ratio 0.828571429
# vanish_keys_captured_ratio 0
# vanish_shares_captured_ratio 0
# vanish_similarity 1
