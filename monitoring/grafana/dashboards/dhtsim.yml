# DHTSIM_MONITORING is the absolute path of the monitoring directory.
apiVersion: 1
providers:
  - name: dhtsim
    type: file
    options:
      path: ${DHTSIM_MONITORING}
