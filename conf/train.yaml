defaults:
  - base
  - _self_
  - dataset: msrvtt
  - trainer: default
  - model: joint_embed
  - logger: csv
  - experiment: null
  - sweep: null
  - override hydra/job_logging: none

workers: 0 # cached features need none; fine-tuning does
