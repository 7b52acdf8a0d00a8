duration: 70m
network: {nodes: 60}
dht: {profile: vuze-2009, expiry: 40m}
churn: {mean_session: 1h}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 5e7f2fda3362f557
# series 82363ad9f558157f
# bytes_attackers_total 0
# bytes_probes_total 1475487
# bytes_total 15763182
# bytes_upkeep_total 12468357
# bytes_workload_total 1819338
# departures_total 69
# hostile_online_ratio 0
# lookup_exact_ratio 1
# lookup_hops_mean 1.01
# lookup_messages_mean 47.48
# lookup_recall_ratio 0.9815
# lookup_seconds_p50 10.99
# lookup_seconds_p90 21.21
# lookup_seconds_p95 30.27
# lookup_seconds_p99 30.63
# lookup_timeouts_mean 7.8
# lookups_total 100
# messages_attackers_total 0
# messages_probes_total 9383
# messages_total 104932
# messages_upkeep_total 83859
# messages_workload_total 11690
# nodes_online_mean 60
# stale_contacts_ratio 0.136023916
# upkeep_bytes_per_node_second 49.4776071
# values_get_seconds_p50 0.03328
# values_get_seconds_p90 0.1572
# values_get_seconds_p95 0.1772
# values_get_seconds_p99 0.2173
# values_gets_total 70
# values_holders_online_ratio 0.575129534
# values_put_seconds_p50 12.53
# values_put_seconds_p90 50
# values_put_seconds_p99 50.66
# values_puts_total 25
# values_success_ratio 0.828571429
# vanish_keys_captured_ratio 0
# vanish_shares_captured_ratio 0
# vanish_similarity 1
