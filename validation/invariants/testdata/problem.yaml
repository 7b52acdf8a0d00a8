name: small
weights: {time: 0.4, security: 0.3, cpu: 0.1, memory: 0.1, energy: 0.1}
limits: {time: 20, cpu: 50, memory: 40, energy: 50, min_security: 128}
devices: [{id: a}, {id: b}, {id: c, slots: 1}]
steps:
  - {id: agree, function: key_agreement}
  - {id: encrypt, function: cipher, after: [agree]}
  - {id: seal, function: aead, after: [agree]}
choices: [{id: protect, options: [[encrypt], [seal]]}]
resources:
  - {id: a1, function: key_agreement, device: a, security: 128, time: 8, cpu: 15, memory: 8, energy: 14}
  - {id: c1, function: key_agreement, device: c, security: 192, time: 6, cpu: 10, memory: 8, energy: 12}
  - {id: b1, function: cipher, device: b, security: 128, time: 4, cpu: 10, memory: 6, energy: 8}
  - {id: a2, function: cipher, device: a, security: 128, time: 5, cpu: 12, memory: 6, energy: 8}
  - {id: c2, function: aead, device: c, security: 256, time: 2, cpu: 5, memory: 4, energy: 2}
