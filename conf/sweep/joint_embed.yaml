# @package _global_
# train.py -m sweep=joint_embed: maximizes validation R@1.
defaults:
  - override /hydra/sweeper: optuna

hydra:
  sweeper:
    direction: maximize
    n_trials: 20
    n_jobs: 1
    max_failure_rate: 1.0 # a failed trial is reported, and the study goes on
    sampler:
      seed: 0
    params:
      embedding.optimizer.lr: tag(log, interval(3e-5, 3e-3))
      embedding.loss.temperature: tag(log, interval(0.01, 0.1))
      embedding.network.dropout: interval(0.0, 0.5)
