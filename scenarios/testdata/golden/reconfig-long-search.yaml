duration: 5m
network: {nodes: 20}
dht: {k: 8}
agents: {reconfig: {evaluations: 8000, patience: 8000}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint ee0b139c163f354b
# series 34fb1dbcd81a5c0f
# bytes_attackers_total 0
# bytes_probes_total 0
# bytes_total 146056
# bytes_upkeep_total 55212
# bytes_workload_total 90844
# departures_total 0
# hostile_online_ratio 0
# messages_attackers_total 0
# messages_probes_total 0
# messages_total 802
# messages_upkeep_total 428
# messages_workload_total 374
# nodes_online_mean 20
# reconfig_compromised_ratio 0
# reconfig_efficiency_mean 0.24419024
# reconfig_evaluations_mean 8000
# reconfig_outages_total 0
# reconfig_reconfigurations_total 0
# reconfig_searches_total 1
# reconfig_working_efficiency_mean 0.472716068
# reconfig_working_ratio 0.51656852
# stale_contacts_ratio 0
# upkeep_bytes_per_node_second 9.202
