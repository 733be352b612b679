defaults:
  - base
  - _self_
  - override hydra/job_logging: none

inputs: []
port: 0 # any free one
browser: true # false only prints the address
