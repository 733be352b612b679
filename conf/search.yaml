defaults:
  - base
  - _self_
  - override hydra/job_logging: none

inputs: []
query: null # for words that would read as a setting
index: null
count: 10
export: "" # reel
seconds: 30 # the reel's length
