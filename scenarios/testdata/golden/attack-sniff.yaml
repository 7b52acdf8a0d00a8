duration: 35m
network: {nodes: 60}
dht: {k: 8}
churn: {mean_session: 1h}
malice: {sniff: {share: 10%, fetch: true, from: 5m, until: 25m}}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 45c4a56897c42cc3
# series 1343b693b86ea270
# bytes_attackers_total 22689
# bytes_probes_total 168601
# bytes_total 4340547
# bytes_upkeep_total 3592928
# bytes_workload_total 556329
# departures_total 35
# hostile_online_ratio 0.0571428571
# lookup_exact_ratio 1
# lookup_hops_mean 1.16
# lookup_messages_mean 19.61
# lookup_recall_ratio 0.9525
# lookup_seconds_p50 0.4892
# lookup_seconds_p90 10.34
# lookup_seconds_p95 10.41
# lookup_seconds_p99 10.6
# lookup_timeouts_mean 3.05
# lookups_total 100
# messages_attackers_total 199
# messages_probes_total 1519
# messages_total 38352
# messages_upkeep_total 32115
# messages_workload_total 4519
# nodes_online_mean 60
# stale_contacts_ratio 0.181104936
# upkeep_bytes_per_node_second 28.5153016
# values_get_seconds_p50 0.03396
# values_get_seconds_p90 0.1344
# values_get_seconds_p95 0.1588
# values_get_seconds_p99 0.2077
# values_gets_total 35
# values_holders_online_ratio 0.8
# values_put_seconds_p50 10.17
# values_put_seconds_p90 10.78
# values_put_seconds_p99 20.31
# values_puts_total 20
# values_success_ratio 1
# vanish_keys_captured_ratio 0.833333333
# vanish_shares_captured_ratio 0.766666667
# vanish_similarity 0.666666667
