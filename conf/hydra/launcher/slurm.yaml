# -m hydra/launcher=slurm hydra.launcher.partition=NAME
defaults:
  - submitit_slurm

timeout_min: 240
nodes: 1
gpus_per_node: 1
tasks_per_node: ${.gpus_per_node} # Lightning wants one task a GPU
cpus_per_task: 8
mem_gb: 32
max_num_timeout: 10 # a job that runs out of time is requeued, and goes on from last.ckpt
